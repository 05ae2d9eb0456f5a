#include "pixkiln/pyramid.hpp"

#include <fmt/core.h>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "ops/pyramid/combine.cl.hpp"
#include "ops/pyramid/levels.hpp"
#include "ops/pyramid/weighing.cl.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

using LevelChange = void (*)(runtime::Device&, const graph::Surface&, const graph::Sink&);

Image change_level(std::string_view operation, LevelChange change, const Image& image, const Shape& shape,
                   double scale) {
  graph::require_type(operation, image, {Sample::u8, Sample::u16, Sample::i16, Sample::f32});
  const auto launch = [change](runtime::Device& device, std::span<const graph::Surface> inputs,
                               const graph::Sink& sink) { change(device, inputs[0], sink); };
  return graph::make_image(
             operation, shape,
             graph::Producer{pyramid::level_spans(graph::device_of(image), image.type()), launch},
             {graph::copy_of(image, graph::Packing::planar)})
      .with_metadata(scaled(image.metadata(), scale, scale));
}

// To the size of `finer`, which may be odd.
Image expand_to(const Image& coarser, const Image& finer) {
  return change_level("pyramid_up", pyramid::expand, coarser,
                      with_size(coarser.shape(), finer.width(), finer.height()), 2);
}

Image combine(std::string_view operation, std::string_view how, const Image& first, const Image& second) {
  static const std::string text = std::string(kernels::weighing).append(kernels::combine);
  graph::Step step{text, pyramid::weighing_macros(graph::device_of(first), second.type())};
  step.macros.emplace_back("COMBINE", how);
  return graph::make_image(operation, with_samples(first.shape(), first.channels(), Sample::i16),
                           std::move(step), {first, second});
}

}  // namespace

Operation pyramid_down_operation() {
  return graph::declare("pyramid_down", "Blur and halve, as OpenCV's pyrDown.", pyramid_down);
}

Image pyramid_down(const Image& image) {
  return change_level("pyramid_down", pyramid::reduce, image, pyramid::halved(image.shape()), 0.5);
}

Operation pyramid_up_operation() {
  return graph::declare("pyramid_up", "Double and blur, as OpenCV's pyrUp.", pyramid_up);
}

Image pyramid_up(const Image& image) {
  return change_level("pyramid_up", pyramid::expand, image,
                      with_size(image.shape(), 2 * image.width(), 2 * image.height()), 2);
}

std::vector<Image> laplacian_pyramid(const Image& image, int bands) {
  graph::require_type("laplacian_pyramid", image, {Sample::u8, Sample::i16});
  pyramid::check_bands("laplacian_pyramid", bands);
  std::vector<Image> levels;
  Image level = image;
  for (int band = 0; band < bands; ++band) {
    const Image coarser = pyramid_down(level);
    levels.push_back(combine("laplacian_pyramid", "SUBTRACT", level, expand_to(coarser, level)));
    level = coarser;
  }
  levels.push_back(convert(level, {.to = Sample::i16}));
  return levels;
}

Image collapse_pyramid(const std::vector<Image>& levels) {
  if (levels.empty()) throw ArgumentError("collapse_pyramid: there are no levels");
  Image result = levels.back();
  graph::require_type("collapse_pyramid", result, {Sample::i16});
  for (auto finer = levels.rbegin() + 1; finer != levels.rend(); ++finer) {
    if (pyramid::halved(finer->shape()) != result.shape()) {
      throw ArgumentError(fmt::format("collapse_pyramid: {} is not the level after {}",
                                      to_string(result.shape()), to_string(finer->shape())));
    }
    result = combine("collapse_pyramid", "ADD", *finer, expand_to(result, *finer));
  }
  return result;
}

Image normalise_by_weights(const Image& sums, const Image& weights) {
  graph::require_type("normalise_by_weights", sums, {Sample::i16});
  if (weights.channels() != 1 || (weights.type() != Sample::f32 && weights.type() != Sample::i16)) {
    throw ArgumentError(
        fmt::format("normalise_by_weights: weights are one channel of f32 or i16, and these are {}",
                    to_string(weights.shape())));
  }
  return combine("normalise_by_weights", "NORMALISE", sums, weights);
}

}  // namespace pixkiln
