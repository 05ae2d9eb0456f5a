#include "base/layout.hpp"
#include "pixkiln/colour.hpp"
#include "variants.hpp"

namespace pixkiln::precompile {
namespace {

void call_totals(const Context& context) {
  for (const SampleType& type : std::span(sample_types).subspan(1)) {
    for (int channels = 1; channels <= 4; ++channels)
      sum(any_image({side, side, channels, type.type}, context));
  }
}

void call_regions(const Context& context) {
  const Image mask = any_image({side, side, 1, Sample::bit}, context);
  for (const Sample type : {Sample::u8, Sample::u16, Sample::f32, Sample::f64})
    regions(mask, any_image({side, side, 1, type}, context));
}

// The steps that share a stage: see is_light() in src/graph/chain.cpp.
void call_pairs(const Context& context) {
  const Image floats = any_image({side, side, 1, Sample::f32}, context);
  const std::array<Operand, 2> others{floats, 2.0};
  const auto arithmetic_on = [&](const Image& image) {
    std::vector<Image> results;
    for (const auto operation : {add, subtract, multiply}) {
      for (const Operand& other : others) {
        results.push_back(operation(image, other));
        results.push_back(operation(other, image));
      }
    }
    return results;
  };
  const auto first_steps = [&] {
    std::vector<Image> results = arithmetic_on(floats);
    for (const Rounding rounding : {Rounding::even, Rounding::away})
      results.push_back(convert(any_image({side, side}, context), {.to = Sample::f32, .rounding = rounding}));
    return results;
  };
  const auto second_steps = [&](const Image& first) {
    std::vector<Image> results = arithmetic_on(first);
    for (const Rounding rounding : {Rounding::even, Rounding::away})
      results.push_back(convert(first, {.to = Sample::u8, .rounding = rounding}));
    return results;
  };
  // A step that others still wait for would not be fused, so each pair is made anew.
  for (std::size_t first = 0; first < first_steps().size(); ++first) {
    for (std::size_t second = 0; second < second_steps(floats).size(); ++second) {
      const Image pair = second_steps(first_steps()[first])[second];
      pair.evaluate();
    }
  }
}

}  // namespace

void call_undeclared_operations(const Context& context) {
  for (const auto call :
       {call_totals, call_regions, call_pairs, call_files, call_blends, call_frames, call_pages})
    call(context);
}

void call_hot_paths(const Context& context) {
  const Image page = any_image({side, side}, context);
  const Image colour = any_image({side, side, 3}, context);
  const Image ink = otsu(page);
  evaluate({ink, otsu(colour), grey(colour), sauvola(page), rotate(page, {1}), dilate(ink),
            open(ink, {side - 1, 1}), erode(page), flatten(page), gaussian_blur(page),
            gaussian_blur(colour)});
  for (const ColourSpace space : {ColourSpace::grey, ColourSpace::hsv, ColourSpace::lab, ColourSpace::ycbcr})
    pixkiln::colour(colour, {.to = space}).evaluate();
  evaluate({sobel(colour, {.dx = 1}), median(colour, {3}), median(page, {5}), median(page, {7}),
            box_blur(page), box_blur(page, {side, side}), convolve(page, {{{0.5, 1}, {1, 0.5}}}),
            bilateral(page), bilateral(colour)});
  const Image mesh = any_image({2, 2, 2, Sample::f32}, context);
  evaluate({remap(page, mesh, {side, side}), remap(colour, mesh, {side, side})});
  for (const Shape& shape :
       {page.shape(), colour.shape(), Shape{side, side, 2}, Shape{side, side, 1, Sample::u16}}) {
    for (const int size : {side / 2, side * 2}) resize(any_image(shape, context), {size, size}).evaluate();
  }
  for (const auto call : {call_hot_blends, call_hot_frames, call_hot_pages}) call(context);
}

}  // namespace pixkiln::precompile
