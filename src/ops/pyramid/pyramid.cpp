#include "pixkiln/pyramid.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "ops/point/alpha.hpp"
#include "ops/pyramid/change_level.cl.hpp"
#include "ops/pyramid/combine.cl.hpp"
#include "ops/pyramid/filters.hpp"
#include "ops/pyramid/weighing.cl.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

constexpr Types level_types{Sample::u8, Sample::u16, Sample::i16, Sample::f32};

enum class LevelChange { down, up };

Image change_level(LevelChange change, const Image& image, const Shape& shape) {
  const bool expands = change == LevelChange::up;
  const std::string_view operation = expands ? "pyramid_up" : "pyramid_down";
  graph::require_type(operation, image, level_types);
  const auto launch = [expands](runtime::Device& device, std::span<const graph::Surface> inputs,
                                const graph::Sink& sink) {
    const graph::Surface& level = inputs[0];
    runtime::Program program = sink.start_program(device, "change_level");
    program.define("EXPANDS", expands ? 1 : 0)
        .define("PIXEL", graph::cl_type(level.shape.type))
        .define("CHANNELS", level.shape.channels);
    pyramid::start_filters(program, sink.spans(), true);
    pyramid::add_filters(program, sink.spans(), "pixels", level.shape.type);
    const Shape tasks =
        with_size(sink.shape(), sink.shape().width, divide_up(sink.shape().height, expands ? 2 : 1));
    device.launch(program.add(kernels::change_level), graph::span_grid(device, sink.spans(), tasks),
                  runtime::Arguments(level, graph::size_of(level.shape), graph::size_of(sink.shape()), sink));
  };
  const graph::Spans spans = graph::spans_for(graph::device_of(image), is_float(image.type()) ? 4 : 8);
  const double scale = expands ? 2 : 0.5;
  return graph::make_image(operation, shape, graph::Producer{spans, launch},
                           {graph::copy_of(image, graph::Packing::planar)})
      .with_metadata(scaled(image.metadata(), scale, scale));
}

Image halve_channels(const Image& image) {
  return change_level(LevelChange::down, image, pyramid::halved(image.shape()));
}

Image double_channels(const Image& image) {
  return change_level(LevelChange::up, image,
                      with_size(image.shape(), 2 * image.width(), 2 * image.height()));
}

// To the size of `finer`, which may be odd.
Image expand_to(const Image& coarser, const Image& finer) {
  return change_level(LevelChange::up, coarser, with_size(coarser.shape(), finer.width(), finer.height()));
}

Image combine(std::string_view operation, std::string_view how, const Image& first, const Image& second) {
  static const std::string text = std::string(kernels::weighing).append(kernels::combine);
  graph::Step step{text, pyramid::weighing_macros(graph::device_of(first), second.type())};
  step.macros.emplace_back("COMBINE", how);
  step.mixes_channels = false;
  return graph::make_image(operation, with_samples(first.shape(), first.channels(), Sample::i16),
                           std::move(step), {first, second});
}

}  // namespace

PIXKILN_OPERATION(pyramid_down, NoOptions) {
  declare.help("Blur and halve, as OpenCV's pyrDown.");
  declare.input("image", level_types);
  declare.example("");
  declare.calls(pyramid_down);
}

Image pyramid_down(const Image& image) {
  return point::mix_by_alpha(image, halve_channels);
}

PIXKILN_OPERATION(pyramid_up, NoOptions) {
  declare.help("Double and blur, as OpenCV's pyrUp.");
  declare.input("image", level_types);
  declare.example("");
  declare.calls(pyramid_up);
}

Image pyramid_up(const Image& image) {
  check_size(2 * image.width(), 2 * image.height());
  return point::mix_by_alpha(image, double_channels);
}

std::vector<Image> laplacian_pyramid(const Image& image, int bands) {
  graph::require_type("laplacian_pyramid", image, {Sample::u8, Sample::i16});
  pyramid::check_bands("laplacian_pyramid", bands);
  std::vector<Image> levels;
  Image level = image;
  for (int band = 0; band < bands; ++band) {
    const Image coarser = halve_channels(level);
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
