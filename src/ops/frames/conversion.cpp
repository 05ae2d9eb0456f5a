// Size, subsampling, depth, range and matrix at once. The steps and their precision are zimg's, because the
// integer scaler clamps between its passes and the float one does not.
#include <cmath>
#include <numeric>

#include "base/layout.hpp"
#include "ops/frames/tone_map.hpp"
#include "ops/resample/scaler.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace frames {
namespace {

// Where a plane's samples lie along one axis of the picture.
struct Lattice {
  int luma_samples = 1;
  int subsampling = 1;
  // -1, 0 or 1: on the first, amid, or on the last of its luma samples.
  int side = 0;

  [[nodiscard]] int samples() const { return divide_up(luma_samples, subsampling); }
  [[nodiscard]] double extent() const { return 1.0 * luma_samples / subsampling; }
  [[nodiscard]] double offset() const { return side * (0.5 - 0.5 / subsampling); }
};

struct PlaneState {
  Coding coding;
  Lattice x;
  Lattice y;
};

PlaneState state_of(const FrameFormat& format, bool chroma) {
  if (!chroma) return {coding_of(format, false), {format.width}, {format.height}};
  const Point side = side_of(format.siting);
  const FrameLayout& layout = layout_of(format.pixels);
  return {
      coding_of(format, true), {format.width, layout.across, side.x}, {format.height, layout.down, side.y}};
}

resample::Axis axis_between(const Lattice& from, const Lattice& to, bool fields) {
  return {from.samples(), to.samples(), from.offset(), to.offset(), fields, to.extent() / from.extent()};
}

Coding coding_to_scale_in(const Coding& from, const Coding& to, bool enlarges) {
  if (from.depth == 8 && to.depth == 8) {
    if (from == to) return from;
    return from.full_range ? Coding{} : Coding{16, false, from.chroma};
  }
  if (from.depth == 8 || to.depth == 8) return from.depth == 8 ? to : from;
  return enlarges ? to : from;
}

struct Converter {
  Filter filter;
  bool fields;
  bool dither;

  [[nodiscard]] Image operator()(const Image& image, const PlaneState& from, const PlaneState& to) const {
    const resample::Axis x = axis_between(from.x, to.x, false);
    const resample::Axis y = axis_between(from.y, to.y, fields);
    const bool dithered = dither && to.coding.depth != 0;
    if (x.changes_nothing() && y.changes_nothing())
      return requantise(image, from.coding, to.coding, dithered);

    const Coding work = coding_to_scale_in(from.coding, to.coding, x.scale() * y.scale() > 1);
    // Requantising to floats is linear, so it can wait and join the scaler's kernel.
    if (work.depth == 0)
      return requantise(resample::scale_to_floats(image, filter, x, y), from.coding, to.coding, dithered);
    const Image ready = requantise(image, from.coding, work, dithered);
    return requantise(resample::scale(ready, filter, x, y, work.highest()), work, to.coding, dithered);
  }
};

ColourFamily family_of(const FrameFormat& format) {
  return layout_of(format.pixels).family;
}

bool needs_matrix(const FrameFormat& from, const FrameFormat& to) {
  if (family_of(from) == ColourFamily::grey) return false;
  if (family_of(from) == ColourFamily::rgb || family_of(to) == ColourFamily::rgb)
    return family_of(from) != family_of(to);
  return family_of(to) == ColourFamily::yuv && matrix_of(from) != matrix_of(to);
}

Channels from_grey(const Image& grey, const FrameFormat& to) {
  if (family_of(to) == ColourFamily::rgb) return {grey, grey, grey};
  const PlaneState chroma = state_of(to, true);
  const Image blank = blank_like(crop(grey, {0, 0, chroma.x.samples(), chroma.y.samples()}), chroma.coding);
  return {grey, blank, blank};
}

// The shape of a pixel that keeps the displayed shape of the picture.
Ratio scaled_aspect(const FrameFormat& from, int width, int height) {
  const bool known = from.aspect.numerator > 0 && from.aspect.denominator > 0;
  // Pixels of unknown shape are not worth a tag for the rounding of a side.
  const std::int64_t misfit = std::int64_t{from.width} * height - std::int64_t{from.height} * width;
  if (!known && std::abs(misfit) <= (is_interlaced(from) ? 2 : 1) * std::max(from.width, from.height))
    return {};
  std::int64_t wide = std::int64_t{known ? from.aspect.numerator : 1} * from.width;
  std::int64_t high = std::int64_t{known ? from.aspect.denominator : 1} * from.height;
  const auto reduce = [&] {
    const std::int64_t common = std::gcd(wide, high);
    wide /= common;
    high /= common;
    for (; std::max(wide, high) > std::numeric_limits<int>::max(); high = (high + 1) / 2)
      wide = (wide + 1) / 2;
  };
  reduce();
  wide *= height;
  high *= width;
  reduce();
  return {static_cast<int>(wide), static_cast<int>(high)};
}

// convert_to(), for an HDR frame only if its peak is known and it is not grey.
Frame convert_channels(const Frame& frame, const FrameFormat& to, Filter filter, bool dither) {
  const FrameFormat& from = frame.format();
  if (from == to) return frame;
  const Converter change{filter, is_interlaced(from),
                         dither && layout_of(to.pixels).depth < layout_of(from.pixels).depth};
  Channels channels = unpack(frame);
  // Of luma or RGB, and of chroma.
  std::array states{state_of(from, false), state_of(from, true)};
  const auto change_all = [&](ColourFamily family, const std::array<PlaneState, 2>& next) {
    for (std::size_t i = 0; i < channels.size(); ++i) {
      const std::size_t kind = i > 0 && family == ColourFamily::yuv ? 1 : 0;
      channels[i] = change(channels[i], states.at(kind), next.at(kind));
    }
    states = next;
  };

  if (needs_matrix(from, to) || needs_tone_map(from, to)) {
    // As one image, chroma's scaler runs in the matrix's kernel.
    if (family_of(from) == ColourFamily::yuv)
      channels = {channels[0], merge({channels.begin() + 1, channels.end()})};
    const PlaneState floats{{}, {std::min(from.width, to.width)}, {std::min(from.height, to.height)}};
    change_all(family_of(from), {floats, floats});
    const FrameFormat rgb{PixelFormat::gbrp};
    channels = needs_tone_map(from, to)
                   ? change_matrix({tone_map(change_matrix(channels, from, rgb)[0], from)}, rgb, to)
                   : change_matrix(channels, from, to);
  }
  if (family_of(to) == ColourFamily::grey) channels = {channels[0]};
  change_all(family_of(to), {state_of(to, false), state_of(to, true)});
  if (family_of(from) == ColourFamily::grey && family_of(to) != ColourFamily::grey)
    channels = from_grey(channels[0], to);
  return pack(to, channels);
}

bool is_progressive_420(const FrameFormat& format) {
  return layout_of(format.pixels).across == 2 && layout_of(format.pixels).down == 2 && !is_interlaced(format);
}

// Nearly all HDR is 4:2:0, and has a kernel of its own. The other steps do nothing in the usual case.
Frame convert_hdr_420(const Frame& frame, const FrameFormat& to, Filter filter, bool dither) {
  FrameFormat sized = frame.format();
  if (layout_of(sized.pixels).depth == 8) sized.pixels = PixelFormat::yuv420p10;
  sized.width = to.width;
  sized.height = to.height;
  sized.siting = to.siting;
  FrameFormat mapped = to;
  mapped.pixels = dither && layout_of(to.pixels).depth < layout_of(sized.pixels).depth
                      ? PixelFormat::yuv420p16
                      : planar_twin(to.pixels);
  return convert_channels(tone_map_420(convert_channels(frame, sized, filter, false), mapped), to, filter,
                          dither);
}

}  // namespace

Frame convert_to(const Frame& frame, const FrameFormat& to, Filter filter, bool dither) {
  FrameFormat from = frame.format();
  if (!needs_tone_map(from, to)) return convert_channels(frame, to, filter, dither);
  if (!(from.peak_nits > 0)) from.peak_nits = static_cast<float>(measure_light(frame).peak_nits);
  Frame known(from, frame.planes());
  if (family_of(from) == ColourFamily::grey) {
    from.pixels = PixelFormat::yuv444p16;
    known = convert_channels(known, from, filter, false);
  }
  return is_progressive_420(from) && is_progressive_420(to) ? convert_hdr_420(known, to, filter, dither)
                                                            : convert_channels(known, to, filter, dither);
}

}  // namespace frames

FrameFormat converted(const FrameFormat& format, const FrameConversion& to) {
  ResizeOptions size = resample::complete(to.size, format.width, format.height, 2);
  FrameFormat result = format;
  const bool maps_tones = to.sdr && is_hdr(format);
  if (maps_tones) {
    const FrameLayout& layout = layout_of(format.pixels);
    result.pixels = find_planar(layout.family, 8, layout.across, layout.down).value_or(format.pixels);
    result.primaries = ColourPrimaries::bt709;
    result.transfer = ColourTransfer::bt709;
    result.peak_nits = 0;
  }
  result.pixels = to.pixels.value_or(result.pixels);
  if (is_interlaced(format) && to.size.height == 0 && size.width != format.width)
    size.height = resample::complete(to.size, format.width, format.height, 4).height;
  result.width = size.width;
  result.height = size.height;
  result.siting = to.siting.value_or(format.siting);
  result.aspect = frames::scaled_aspect(format, size.width, size.height);

  const ColourFamily before = frames::family_of(format);
  const ColourFamily after = frames::family_of(result);
  if (to.range != ColourRange::unspecified) {
    result.range = to.range;
  } else if (before != after) {
    const bool keeps = before != ColourFamily::rgb && after != ColourFamily::rgb;
    const bool full = keeps ? has_full_range(format) : after != ColourFamily::yuv;
    result.range = full ? ColourRange::full : ColourRange::limited;
  }
  if (after == ColourFamily::rgb) {
    result.matrix = ColourMatrix::unspecified;
  } else if (to.matrix != ColourMatrix::unspecified &&
             (after == ColourFamily::yuv || before == ColourFamily::rgb)) {
    result.matrix = to.matrix;
  } else if (maps_tones) {
    result.matrix = ColourMatrix::bt709;
  } else if (before == ColourFamily::rgb) {
    result.matrix = usual_matrix(result);
  } else if (matrix_of(result) != matrix_of(format)) {
    // Untagged, the new size would be taken for other colours.
    result.matrix = matrix_of(format);
  }
  return result;
}

Frame convert(const Frame& frame, const FrameConversion& to) {
  return frames::convert_to(frame, converted(frame.format(), to), to.size.filter, to.dither);
}

Frame convert(const Frame& frame, PixelFormat to) {
  return convert(frame, FrameConversion{.pixels = to});
}

Frame resize(const Frame& frame, const ResizeOptions& options) {
  return convert(frame, FrameConversion{.size = options});
}

}  // namespace pixkiln
