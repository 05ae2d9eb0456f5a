#include <fmt/format.h>

#include "bench/workloads.hpp"

namespace pixkiln::bench {
namespace {

struct Mosaic {
  Shape photo = photo_shape;
  Point step = photo_corner(4);
  int columns = 3;
  int count = photo_count;

  [[nodiscard]] Point corner(int index) const {
    return {step.x * (index % columns), step.y * (index / columns)};
  }
  [[nodiscard]] Rect area() const {
    return {0, 0, corner(count - 1).x + photo.width, corner(count - 1).y + photo.height};
  }
};

// The reference would take minutes for it all. Five bands reach less than 200 pixels, so it blends a
// window around a corner where four photos meet, and all but the window's rim must agree.
void check_blend(const Mosaic& mosaic, const Image& result, const std::vector<HostImage>& photos,
                 const HostImage& mask) {
  const Rect window{mosaic.step.x / 32 * 32 - 288, mosaic.step.y / 32 * 32 - 288, 704, 704};
  constexpr Rect inner{224, 224, 256, 256};
  std::vector<reference::Feed> feeds;
  for (const int index : {0, 1, mosaic.columns, mosaic.columns + 1}) {
    const Point corner = mosaic.corner(index);
    const Point from{std::max(window.x, corner.x), std::max(window.y, corner.y)};
    const Rect part{from.x - corner.x, from.y - corner.y, window.x + window.width - from.x,
                    window.y + window.height - from.y};
    feeds.push_back({reference::part_of(photos[index % photos.size()].view(), part),
                     reference::part_of(mask.view(), part), from});
  }
  const reference::Blend expected = reference::multi_band_blend(window, feeds, {});
  require_equal(crop(result, {window.x + inner.x, window.y + inner.y, inner.width, inner.height}),
                reference::part_of(expected.image.view(), inner));
}

Workload blend_workload(const Mosaic& mosaic, const Context& context) {
  const Shape& shape = mosaic.photo;
  const HostImage mask = reference::paint({shape.width, shape.height}, [](int, int, int) { return 255; });
  std::vector<HostImage> photos;
  while (photos.size() < photo_count)
    photos.push_back(repeated(reference::photo({shape.width, 422, 3}, photos.size()).view(), shape.height));
  std::vector<std::pair<Image, Image>> inputs;
  while (std::ssize(inputs) < mosaic.count)
    inputs.emplace_back(upload(photos[inputs.size() % photos.size()].view(), context),
                        upload(mask.view(), context));
  const auto start = [inputs, mosaic](std::size_t) {
    MultiBandBlender blender;
    blender.prepare(mosaic.area());
    for (int index = 0; index < mosaic.count; ++index)
      blender.feed(inputs[index].first, inputs[index].second, mosaic.corner(index));
    const Blended result = blender.blend();
    result.image.evaluate();
    result.mask.evaluate();
    return result.image;
  };
  check_blend(mosaic, start(0), photos, mask);
  return {start,
          mosaic.count * (bytes_of(shape) + bytes_of(mask.shape())) +
              7 * bytes_of({mosaic.area().width, mosaic.area().height}),
          // Each pixel of a photo meets the same filters.
          1.0 * mosaic.count * shape.width * shape.height};
}

Case blend_case(std::string name, const Mosaic& mosaic, Bound bound = {}) {
  return {std::move(name),
          fmt::format("MultiBandBlender: {} of {} to {}x{}, 5 bands", mosaic.count, to_string(mosaic.photo),
                      mosaic.area().width, mosaic.area().height),
          [mosaic](const Context& context) { return blend_workload(mosaic, context); }, std::move(bound)};
}

// The parts of one scene, each with its own brightness, on the device.
std::vector<Image> layers_of(const Image& scene, const Mosaic& mosaic, double exposure_step) {
  std::vector<Image> layers;
  for (int index = 0; index < mosaic.count; ++index) {
    const Point corner = mosaic.corner(index);
    const Image part = crop(scene, {corner.x, corner.y, mosaic.photo.width, mosaic.photo.height});
    layers.push_back(with_alpha(part * (1 - exposure_step * index)).with_metadata({.position = corner}));
    layers.back().evaluate();
  }
  return layers;
}

// What `pixkiln blend` does between decoding and encoding: the survey, the seams and corrections on the host,
// and the pasting.
Workload layers_workload(const Mosaic& mosaic, const Context& context) {
  const Rect area = mosaic.area();
  const HostImage pixels = repeated(reference::photo({area.width, 422, 3}, 1).view(), area.height);
  const Image scene = upload(pixels.view(), context);
  // Layers that agree must give the scene back. Those that are timed differ, so that there is a step to fade.
  require_equal(reorder(blend_layers(layers_of(scene, mosaic, 0)), {0, 1, 2}), pixels.view());
  constexpr double exposure_step = 0.04;
  const std::vector<Image> layers = layers_of(scene, mosaic, exposure_step);
  return {[layers](std::size_t) { blend_layers(layers).evaluate(); },
          mosaic.count * bytes_of(layers[0].shape()) + bytes_of({area.width, area.height, 4})};
}

Case layers_case(std::string name, const Mosaic& mosaic) {
  return {std::move(name),
          fmt::format("blend_layers, as the job runs it: {} of {} and alpha to {}x{}, seams included",
                      mosaic.count, to_string(mosaic.photo), mosaic.area().width, mosaic.area().height),
          [mosaic](const Context& context) { return layers_workload(mosaic, context); }};
}

}  // namespace

std::vector<Case> blend_cases() {
  // Ten times the standard case would not fit most devices.
  constexpr Shape quarter{2000, 1500, 3};
  return {
      blend_case("blend", {}),
      blend_case("blend-odd", {{3999, 2999, 3}, {3001, 2201}}, no_cliff_from("blend")),
      blend_case("blend-quarter", {quarter, {1500, 1100}}, no_cliff_from("blend")),
      blend_case("blend-quarter-x10", {quarter, {1500, 1100}, 10, 60}, tenfold_of("blend-quarter")),
      layers_case("blend-layers", {}),
  };
}

}  // namespace pixkiln::bench
