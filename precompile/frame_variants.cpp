#include "base/frame_layout.hpp"
#include "ops/fields/measures.hpp"
#include "ops/frames/samples.hpp"
#include "ops/resample/scaler.hpp"
#include "variants.hpp"

namespace pixkiln::precompile {
namespace {

Frame any_frame(PixelFormat pixels, const Context& context) {
  const FrameFormat format{pixels, side, side};
  std::vector<Image> planes;
  for (const Shape& shape : format.plane_shapes()) planes.push_back(any_image(shape, context));
  return {format, planes};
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

Frame any_hdr_frame(PixelFormat pixels, const Context& context) {
  const Frame frame = any_frame(pixels, context);
  FrameFormat format = frame.format();
  format.transfer = ColourTransfer::pq;
  return {format, frame.planes()};
}

void call_tone_maps(const Context& context) {
  using enum PixelFormat;
  for (const PixelFormat from : {p010, yuv420p10}) {
    for (const PixelFormat to : {yuv420p, yuv420p10, rgb24, yuv444p})
      evaluate(convert(any_hdr_frame(from, context), {.pixels = to, .sdr = true}).planes());
  }
}

// The operation on stills has the filter itself.
void call_denoiser(PixelFormat pixels, const Context& context) {
  const Frame frame = any_frame(pixels, context);
  VideoPipeline pipeline({frame.format()}, {.denoise = DenoiseStrength::medium});
  for (int i = 0; i < 2; ++i) std::ignore = pipeline.push({frame});
}

}  // namespace

void call_frames(const Context& context) {
  call_conversions(context);
  call_tone_maps(context);
  using enum PixelFormat;
  for (const PixelFormat pixels : {gray, gray16}) call_denoiser(pixels, context);
  for (const PixelFormat pixels : {gray, gray16, yuv420p, yuv420p16}) call_fields(pixels, context);
}

void call_hot_frames(const Context& context) {
  evaluate(convert(any_frame(PixelFormat::nv12, context), {PixelFormat::yuv420p, {side / 2}}).planes());
  const Frame frame = any_frame(PixelFormat::yuv420p, context);
  evaluate(fields::rebuild({frame, frame, frame}, fields::Method::bwdif, {}).planes());
  fields::is_combed({frame, frame, frame}, false);
  for (const PixelFormat pixels : {PixelFormat::p010, PixelFormat::yuv420p10}) {
    Frame hdr = any_hdr_frame(pixels, context);
    FrameFormat format = hdr.format();
    format.peak_nits = 1000;
    evaluate(convert(Frame(format, hdr.planes()), {.sdr = true}).planes());
  }
}

}  // namespace pixkiln::precompile
