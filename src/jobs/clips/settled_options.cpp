#include "jobs/clips/settled_options.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/frame_layout.hpp"
#include "base/syntax.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::jobs {
namespace {

void check_times(const VideoOptions& options) {
  const double start = options.start.value_or(0);
  if (!std::isfinite(start) || start < 0)
    throw ArgumentError(fmt::format("{} is {}, and must be 0 or more", spell_option("start"), start));
  if (options.end && !(*options.end > start)) {
    throw ArgumentError(fmt::format("{} is {} s, and must come after the start, at {} s", spell_option("end"),
                                    *options.end, start));
  }
  if (options.rate && (options.rate->numerator < 1 || options.rate->denominator < 1))
    throw ArgumentError(spell_option("rate") + " must be above 0");
}

}  // namespace

VideoOptions settled(VideoOptions options) {
  check_times(options);
  if (!options.web) return options;
  FrameConversion& output = options.picture.output;
  if (output.pixels.value_or(PixelFormat::yuv420p) != PixelFormat::yuv420p) {
    throw ArgumentError(fmt::format("{} writes yuv420p; leave out {}", spell_flag("web"),
                                    spell_option("format", "picture.output.pixels")));
  }
  output.pixels = PixelFormat::yuv420p;
  output.sdr = true;
  if (output.range == ColourRange::unspecified) output.range = ColourRange::limited;
  options.picture.square_pixels = true;
  if (options.codec.empty()) options.codec = "h264";
  return options;
}

bool make_even(const VideoFormat& input, PictureOptions& picture) {
  const auto result_of = [&](const PictureOptions& options) {
    return VideoPipeline(input, options).output().frame;
  };
  const FrameFormat odd = result_of(picture);
  if (odd.width % 2 == 0 && odd.height % 2 == 0) return false;
  const int width = std::max(odd.width / 2 * 2, 2);
  const int height = std::max(odd.height / 2 * 2, 2);
  const FrameFormat unscaled = result_of({.crop = picture.crop});
  if (unscaled.width == odd.width && unscaled.height == odd.height) {
    picture.crop.right += std::max(odd.width - width, 0);
    picture.crop.bottom += std::max(odd.height - height, 0);
  }
  picture.output.size.width = width;
  picture.output.size.height = height;
  picture.fit_width = picture.fit_height = 0;
  picture.square_pixels = false;
  return true;
}

FrameFormat tagged_for_browsers(FrameFormat format) {
  // What is left of another shape comes from rounding the size.
  format.aspect = {1, 1};
  if (format.matrix == ColourMatrix::unspecified) format.matrix = usual_matrix(format);
  return format;
}

}  // namespace pixkiln::jobs
