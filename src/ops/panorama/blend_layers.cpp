#include <fmt/format.h>

#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/panorama/blender.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

std::vector<panorama::LayerInfo> panorama::describe_alike(std::string_view job,
                                                          const std::vector<Image>& images) {
  std::vector<LayerInfo> infos;
  for (const Image& image : images) {
    graph::require_type(job, image, {Sample::u8, Sample::u16, Sample::f32});
    graph::require_device(job, graph::device_of(images[0]), {image});
    if (image.type() != images[0].type() ||
        colour_channels(image.shape()) != colour_channels(images[0].shape())) {
      throw ArgumentError(fmt::format("{}: the images must agree in type and colours, and two are {} and {}",
                                      job, to_string(images[0].shape()), to_string(image.shape())));
    }
    infos.push_back({image.shape(), image.metadata()});
  }
  return infos;
}

Image blend_layers(const std::vector<Image>& layers, const LayerBlendOptions& options) {
  const panorama::Layout layout(panorama::describe_alike("blend", layers), options);
  const auto blend = [layout, options](const std::vector<Image>& evaluated) {
    std::vector<panorama::LayerRows> parts;
    parts.reserve(evaluated.size());
    for (const Image& layer : evaluated)
      parts.push_back({static_cast<int>(parts.size()), 0, layout.converted(layer)});
    panorama::Blender blender(evaluated[0].context(), layout, options);
    do {
      for (const panorama::LayerRows& rows : parts) blender.survey(rows);
    } while (!blender.plan());
    return blender.render(0, layout.shape.height, std::move(parts));
  };
  return graph::make_later("blend", layout.shape, layers, blend).with_metadata(layout.metadata);
}

}  // namespace pixkiln
