#include "base/frame_layout.hpp"
#include "base/layout.hpp"
#include "ops/fields/measures.hpp"
#include "ops/frames/samples.hpp"
#include "ops/panorama/blender.hpp"
#include "ops/resample/scaler.hpp"
#include "variants.hpp"

namespace pixkiln::precompile {
namespace {

constexpr int side = 40;

Frame any_frame(PixelFormat pixels, const Context& context) {
  const FrameFormat format{pixels, side, side};
  std::vector<Image> planes;
  for (const Shape& shape : format.plane_shapes()) planes.push_back(any_image(shape, context));
  return {format, planes};
}

void evaluate(const std::vector<Image>& images) {
  for (const Image& image : images) image.evaluate();
}

void call_totals(const Context& context) {
  for (const SampleType& type : std::span(sample_types).subspan(1)) {
    for (int channels = 1; channels <= 4; ++channels)
      sum(any_image({side, side, channels, type.type}, context));
  }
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

void call_pyramids(const Context& context) {
  for (const Sample type : {Sample::u8, Sample::i16}) {
    const std::vector<Image> levels = laplacian_pyramid(any_image({side, side, 1, type}, context), 1);
    collapse_pyramid(levels).evaluate();
    for (const Sample weight : {Sample::f32, Sample::i16})
      normalise_by_weights(levels[0], any_image({side, side, 1, weight}, context)).evaluate();
  }
}

void blend_bands(Sample type, const MultiBandOptions& options, const Context& context) {
  MultiBandBlender blender(options);
  blender.prepare({0, 0, side, side});
  blender.feed(any_image({side, side, 3, type}, context), any_image({side, side}, context), {});
  const Blended result = blender.blend();
  evaluate({result.image, result.mask});
}

void blend_panorama(const Shape& shape, Sample result, const Context& context) {
  const Image layer = any_image(shape, context);
  blend_layers({layer, layer.with_metadata({.position = Point{side / 2, 0}})}, {.type = result}).evaluate();
}

void call_blenders(const Context& context) {
  for (const Sample type : {Sample::u8, Sample::i16}) {
    for (const BlendWeights weights : {BlendWeights::f32, BlendWeights::i16}) {
      // With none the finest level is the coarsest too, and with two there is one between them.
      for (const int bands : {0, 2}) blend_bands(type, {bands, weights}, context);
    }
  }
  constexpr std::array types{Sample::u8, Sample::u16, Sample::f32};
  for (const Sample type : types) {
    for (int channels = 1; channels <= 4; ++channels) {
      for (const Sample result : types) blend_panorama({side, side, channels, type}, result, context);
    }
  }
  const Image layer = any_image({side, side}, context);
  panorama::Blender blender(context, panorama::Layout({{layer.shape(), {}}}, {}), {});
  do {
    blender.survey({0, 0, layer});
  } while (!blender.plan());
  blender.draw_owners({0, 0, side, side}, std::array<std::uint8_t, 2>{}, 1).evaluate();
}

void call_conversions(const Context& context) {
  // The steps see only types, so one format stands for all that differ from it in depth or order alone.
  using enum PixelFormat;
  constexpr std::array formats{yuv420p, nv12,  p010, yuv444p16, yuyv422, gray,
                               gray16,  rgb24, rgba, rgb48,     gbrp};
  for (const PixelFormat from : formats) {
    for (const PixelFormat to : formats) {
      for (const bool dither : {false, true})
        evaluate(convert(any_frame(from, context), {.pixels = to, .dither = dither}).planes());
    }
  }
  constexpr std::array<frames::Coding, 3> codings{{{0}, {8}, {16}}};
  for (const frames::Coding& from : codings) {
    for (const frames::Coding& to : codings) {
      const Image plane = any_image({side, side, 1, from.type()}, context);
      frames::requantise(plane, {from.depth, true}, to, false).evaluate();
      if (to.depth > 0) frames::requantise(plane, {from.depth, true}, to, true).evaluate();
    }
    for (int channels = 1; channels <= 3; ++channels) {
      const Image planes = any_image({side, side, channels, from.type()}, context);
      for (const int size : {side / 2, side * 2})
        resample::scale_to_floats(planes, Filter::bilinear, {side, size}, {side, size}).evaluate();
    }
  }
}

void call_fields(PixelFormat pixels, const Context& context) {
  const Frame frame = any_frame(pixels, context);
  const fields::Neighbourhood frames{frame, frame, frame};
  for (const auto method : {fields::Method::yadif, fields::Method::bwdif, fields::Method::weave})
    evaluate(fields::rebuild(frames, method, {}).planes());
  fields::is_combed(frames, false);
  fields::measure_succession(frame, frame);
  find_bars(frame);
  evaluate(frames::fit(frame, {pixels, 2 * side, side}, Filter::bilinear, false).planes());
}

void call_pages(const Context& context) {
  clean_page(any_image({side, side}, context)).image.evaluate();
}

}  // namespace

void call_undeclared_operations(const Context& context) {
  for (const auto call :
       {call_totals, call_pairs, call_pyramids, call_blenders, call_conversions, call_pages})
    call(context);
  using enum PixelFormat;
  for (const PixelFormat pixels : {gray, gray16, yuv420p, yuv420p16}) call_fields(pixels, context);
}

void call_hot_paths(const Context& context) {
  const Image page = any_image({side, side}, context);
  const Image colour = any_image({side, side, 3}, context);
  const Image ink = otsu(page);
  evaluate({ink, otsu(colour), grey(colour), sauvola(page), rotate(page, {1}), dilate(ink),
            open(ink, {side - 1, 1}), erode(page), flatten(page), gaussian_blur(page),
            gaussian_blur(colour)});
  call_pages(context);
  for (const Shape& shape :
       {page.shape(), colour.shape(), Shape{side, side, 2}, Shape{side, side, 1, Sample::u16}}) {
    for (const int size : {side / 2, side * 2}) resize(any_image(shape, context), {size, size}).evaluate();
  }
  evaluate(convert(any_frame(PixelFormat::nv12, context), {PixelFormat::yuv420p, {side / 2}}).planes());
  const Frame frame = any_frame(PixelFormat::yuv420p, context);
  evaluate(fields::rebuild({frame, frame, frame}, fields::Method::bwdif, {}).planes());
  fields::is_combed({frame, frame, frame}, false);
  blend_bands(Sample::u8, {2}, context);
  blend_panorama({side, side, 4}, Sample::u8, context);
}

}  // namespace pixkiln::precompile
