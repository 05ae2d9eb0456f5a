// Multi-band blending (Burt and Adelson) of each layer's difference from the mosaic, which by linearity
// is that of the layers themselves, and is exactly zero where they agree. A level of a layer's pyramid is
// divided by the same level of its coverage, so that transparent pixels count for nothing.
#include <fmt/core.h>

#include <bit>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "ops/pyramid/levels.hpp"
#include "ops/pyramid/mosaic.hpp"
#include "pixkiln/blend.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

using graph::Surface;
using pyramid::Accumulator;
using pyramid::Placed;

// More would take the weights at a level's rim close to the smallest float.
constexpr int most_levels = 12;

Rect half_of(const Rect& area) {
  return {area.x / 2, area.y / 2, area.width / 2, area.height / 2};
}

// With a rim of zeros wider than the filter, so that its borders never show, and such that half of it is
// still in whole spans.
Rect with_rim(const Rect& area) {
  constexpr int rim = 4;
  constexpr int unit = 2 * widest_span;
  const int x = round_down(area.x - rim, unit);
  const int y = round_down(area.y - rim, 2);
  return {x, y, round_up(area.x + area.width + rim, unit) - x, round_up(area.y + area.height + rim, 2) - y};
}

// The next level of difference.cl's planes, as floats.
Placed reduce(runtime::Device& device, const Placed& level) {
  const Rect area = with_rim(half_of(level.area));
  const Shape shape{area.width, area.height, level.surface.shape.channels, Sample::f32};
  Placed coarser{graph::allocate_zeroed(device, shape, graph::Packing::planar), area};
  pyramid::reduce(device, level.surface, Sample::f32,
                  graph::Sink(coarser.view(half_of(level.area)), pyramid::level_spans(device)));
  return coarser;
}

Placed mean_difference(runtime::Device& device, const Placed& level) {
  const int colours = level.surface.shape.channels - 2;
  return {pyramid::collapse(device, {level.surface.planes(0, colours), level.surface.planes(colours)},
                            std::nullopt),
          level.area};
}

// The canvas from half size down. At full size every pixel has one owner, so there is nothing to weigh.
class Bands {
 public:
  Bands(runtime::Device& device, Rect area, int colours, int levels) : device_(device) {
    for (int level = 0; level < levels; ++level) {
      area = with_rim(half_of(area));
      levels_.push_back(
          {Accumulator::make(device, {area.width, area.height, colours, Sample::f32}, Sample::f32), area});
    }
  }

  // Returns the layer's mean difference at half size.
  Placed add(Placed planes) {
    planes = reduce(device_, planes);
    Placed half_size = mean_difference(device_, planes);
    Placed mean = half_size;
    for (const Level& level : levels_) {
      const Placed finer = mean;
      const Surface weights = planes.surface.planes(planes.surface.shape.channels - 1);
      std::optional<Surface> coarser;
      if (&level != &levels_.back()) {
        planes = reduce(device_, planes);
        mean = mean_difference(device_, planes);
        coarser = mean.view(half_of(finer.area));
      }
      pyramid::accumulate(device_, finer.surface, coarser, weights, level.view(finer.area));
    }
    return half_size;
  }

  Placed collapse() {
    Placed result;
    for (; !levels_.empty(); levels_.pop_back()) {
      const Level& level = levels_.back();
      const auto coarser =
          result.surface.buffer ? std::optional(result.view(half_of(level.area))) : std::nullopt;
      result = {pyramid::collapse(device_, level.accumulator, coarser), level.area};
    }
    return result;
  }

 private:
  struct Level {
    Accumulator accumulator;
    Rect area;

    [[nodiscard]] Accumulator view(const Rect& part) const {
      return accumulator.view({part.x - area.x, part.y - area.y, part.width, part.height});
    }
  };

  runtime::Device& device_;
  std::vector<Level> levels_;
};

// Throws unless the layers can be blended; returns the rectangle that they lie in.
Rect check_layers(const std::vector<Image>& layers) {
  if (layers.empty() || layers.size() > pyramid::Mosaic::most_layers) {
    throw ArgumentError(fmt::format("blend takes 1 to {} layers, and was given {}",
                                    pyramid::Mosaic::most_layers, layers.size()));
  }
  graph::require_type("blend", layers[0], {Sample::u8, Sample::u16, Sample::f32});
  graph::require_device("blend", graph::device_of(layers[0]), layers);
  std::optional<Rect> canvas;
  for (const Image& layer : layers) {
    if (layer.type() != layers[0].type() ||
        colour_channels(layer.shape()) != colour_channels(layers[0].shape())) {
      throw ArgumentError(fmt::format("blend: layers must agree in type and colours, and two are {} and {}",
                                      to_string(layers[0].shape()), to_string(layer.shape())));
    }
    const auto [x, y] = layer.metadata().position.value_or(Point{});
    if (std::max(std::abs(std::int64_t{x}), std::abs(std::int64_t{y})) > max_position) {
      throw ArgumentError(
          fmt::format("blend: a layer lies at {},{}, past the limit of {}", x, y, max_position));
    }
    const Rect area{x, y, layer.width(), layer.height()};
    canvas = enclose(canvas.value_or(area), area);
  }
  check_size(canvas->width, canvas->height);
  return *canvas;
}

}  // namespace

Image blend_layers(const std::vector<Image>& layers, const LayerBlendOptions& options) {
  if (options.levels && (*options.levels < 1 || *options.levels > most_levels)) {
    throw ArgumentError(
        fmt::format("blend: levels is {}, and must be from 1 to {}", *options.levels, most_levels));
  }
  const Rect canvas = check_layers(layers);
  const runtime::DevicePtr& device = layers[0].node()->device;
  // From here on places count from the canvas's corner, so that moving all layers changes nothing.
  std::vector<Placed> placed;
  for (const Image& layer : layers) {
    const auto [x, y] = layer.metadata().position.value_or(Point{});
    placed.push_back(
        {graph::evaluate(with_alpha(layer)), {x - canvas.x, y - canvas.y, layer.width(), layer.height()}});
  }
  const Rect whole{0, 0, canvas.width, canvas.height};
  pyramid::Mosaic mosaic(device, placed, with_rim(whole));

  if (mosaic.half_widest_overlap() > 0 || options.levels) {
    const int fitting = static_cast<int>(std::bit_width<unsigned>(mosaic.half_widest_overlap())) - 1;
    Bands bands(*device, with_rim(whole), colour_channels(layers[0].shape()),
                options.levels.value_or(std::clamp(fitting, 1, most_levels)));
    std::vector<Placed> half_sizes;
    for (std::size_t i = 0; i < placed.size(); ++i) {
      const Rect part = with_rim(placed[i].area);
      half_sizes.push_back(bands.add({mosaic.difference(i, part), part}));
    }
    const Placed blended = bands.collapse();
    for (std::size_t i = 0; i < placed.size(); ++i) {
      const Rect part = with_rim(placed[i].area);
      mosaic.correct(i, part, half_sizes[i].view(half_of(part)), blended.view(half_of(part)));
    }
  }
  Metadata metadata = layers[0].metadata();
  metadata.position = Point{canvas.x, canvas.y};
  return graph::from_surface(device, mosaic.pixels().view(whole), std::move(metadata));
}

}  // namespace pixkiln
