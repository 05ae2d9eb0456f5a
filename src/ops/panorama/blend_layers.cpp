#include <fmt/format.h>

#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/panorama/blender.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

Image blend_layers(const std::vector<Image>& layers, const LayerBlendOptions& options) {
  std::vector<panorama::LayerInfo> infos;
  for (const Image& layer : layers) {
    graph::require_type("blend", layer, {Sample::u8, Sample::u16, Sample::f32});
    graph::require_device("blend", graph::device_of(layers[0]), {layer});
    if (layer.type() != layers[0].type() ||
        colour_channels(layer.shape()) != colour_channels(layers[0].shape())) {
      throw ArgumentError(fmt::format("blend: layers must agree in type and colours, and two are {} and {}",
                                      to_string(layers[0].shape()), to_string(layer.shape())));
    }
    infos.push_back({layer.shape(), layer.metadata()});
  }
  const panorama::Layout layout(infos, options);
  const auto blend = [layout, options](const std::vector<Image>& evaluated) {
    std::vector<panorama::LayerRows> parts;
    parts.reserve(evaluated.size());
    for (const Image& layer : evaluated) parts.push_back({static_cast<int>(parts.size()), 0, layer});
    panorama::Blender blender(evaluated[0].context(), layout, options);
    do {
      for (const panorama::LayerRows& rows : parts) blender.survey(rows);
    } while (!blender.plan());
    return blender.render(0, layout.shape.height, std::move(parts));
  };
  return graph::make_later("blend", layout.shape, layers, blend).with_metadata(layout.metadata);
}

}  // namespace pixkiln
