// How each pixel format holds its samples. All inline, since the FFmpeg module links none of the core.
#pragma once

#include <algorithm>
#include <array>

#include "pixkiln/frame.hpp"

namespace pixkiln {

enum class ColourFamily { yuv, grey, rgb };

enum class Interleaving {
  none,
  /// Luma, and then a plane of both chroma channels.
  chroma,
  /// One plane, in which two pixels share their chroma.
  pairs,
  /// One plane of whole pixels.
  pixels,
};

struct FrameLayout {
  std::string_view name;
  ColourFamily family = ColourFamily::yuv;
  int depth = 8;
  /// Luma samples for each chroma sample.
  int across = 1;
  int down = 1;
  Interleaving interleaving = Interleaving::none;
  /// The order in memory of what is interleaved, or of RGB's planes. `y` is a pair's second luma.
  std::string_view order{};
  /// Unused low bits.
  int shift = 0;

  [[nodiscard]] constexpr Sample type() const { return depth > 8 ? Sample::u16 : Sample::u8; }
  [[nodiscard]] constexpr int highest() const { return (1 << depth) - 1; }
};

/// In the order of PixelFormat.
inline constexpr auto frame_layouts = [] {
  using enum ColourFamily;
  using enum Interleaving;
  return std::to_array<FrameLayout>({{"yuv420p", yuv, 8, 2, 2},
                                     {"nv12", yuv, 8, 2, 2, chroma, "UV"},
                                     {"nv21", yuv, 8, 2, 2, chroma, "VU"},
                                     {"p010", yuv, 10, 2, 2, chroma, "UV", 6},
                                     {"p016", yuv, 16, 2, 2, chroma, "UV"},
                                     {"yuv420p10", yuv, 10, 2, 2},
                                     {"yuv420p12", yuv, 12, 2, 2},
                                     {"yuv420p16", yuv, 16, 2, 2},
                                     {"yuv422p", yuv, 8, 2},
                                     {"yuv422p10", yuv, 10, 2},
                                     {"yuv422p12", yuv, 12, 2},
                                     {"yuv422p16", yuv, 16, 2},
                                     {"yuv444p", yuv, 8},
                                     {"yuv444p10", yuv, 10},
                                     {"yuv444p12", yuv, 12},
                                     {"yuv444p16", yuv, 16},
                                     {"yuv411p", yuv, 8, 4},
                                     {"yuv410p", yuv, 8, 4, 4},
                                     {"yuv440p", yuv, 8, 1, 2},
                                     {"yuyv422", yuv, 8, 2, 1, pairs, "YUyV"},
                                     {"uyvy422", yuv, 8, 2, 1, pairs, "UYVy"},
                                     {"gray", grey, 8},
                                     {"gray10", grey, 10},
                                     {"gray12", grey, 12},
                                     {"gray16", grey, 16},
                                     {"rgb24", rgb, 8, 1, 1, pixels, "RGB"},
                                     {"bgr24", rgb, 8, 1, 1, pixels, "BGR"},
                                     {"rgba", rgb, 8, 1, 1, pixels, "RGBA"},
                                     {"bgra", rgb, 8, 1, 1, pixels, "BGRA"},
                                     {"rgb48", rgb, 16, 1, 1, pixels, "RGB"},
                                     {"gbrp", rgb, 8, 1, 1, none, "GBR"},
                                     {"gbrp10", rgb, 10, 1, 1, none, "GBR"},
                                     {"gbrp12", rgb, 12, 1, 1, none, "GBR"},
                                     {"gbrp16", rgb, 16, 1, 1, none, "GBR"}});
}();
static_assert(frame_layouts.size() == static_cast<std::size_t>(PixelFormat::gbrp16) + 1);

constexpr const FrameLayout& layout_of(PixelFormat format) {
  return frame_layouts.at(static_cast<std::size_t>(format));
}

/// The planar format with the fewest bits that holds `depth` of them.
constexpr std::optional<PixelFormat> find_planar(ColourFamily family, int depth, int across, int down) {
  const auto* found = std::ranges::find_if(frame_layouts, [&](const FrameLayout& layout) {
    return layout.interleaving == Interleaving::none && layout.family == family && layout.depth >= depth &&
           layout.across == across && layout.down == down;
  });
  if (found == frame_layouts.end()) return std::nullopt;
  return static_cast<PixelFormat>(found - frame_layouts.begin());
}

/// The same samples, in a plane for each channel.
constexpr PixelFormat planar_twin(PixelFormat format) {
  const FrameLayout& layout = layout_of(format);
  return find_planar(layout.family, layout.depth, layout.across, layout.down).value_or(format);
}

/// YUV without subsampling, at the format's depth.
constexpr PixelFormat full_chroma(PixelFormat format) {
  return find_planar(ColourFamily::yuv, layout_of(format).depth, 1, 1).value_or(format);
}

constexpr bool is_hdr(const FrameFormat& format) {
  return format.transfer == ColourTransfer::pq || format.transfer == ColourTransfer::hlg;
}

/// What players assume of untagged video.
constexpr ColourMatrix usual_matrix(const FrameFormat& format) {
  if (is_hdr(format)) return ColourMatrix::bt2020;
  return format.width >= 1280 || format.height > 576 ? ColourMatrix::bt709 : ColourMatrix::bt601;
}

constexpr bool is_convertible(ColourMatrix matrix) {
  using enum ColourMatrix;
  return matrix == bt709 || matrix == bt2020 || (matrix >= fcc && matrix <= smpte240m);
}

/// The tag, or what its absence means.
constexpr ColourMatrix matrix_of(const FrameFormat& format) {
  if (format.matrix == ColourMatrix::bt470bg) return ColourMatrix::bt601;
  return format.matrix == ColourMatrix::unspecified ? usual_matrix(format) : format.matrix;
}

constexpr bool has_full_range(const FrameFormat& format) {
  if (format.range == ColourRange::unspecified) return layout_of(format.pixels).family != ColourFamily::yuv;
  return format.range == ColourRange::full;
}

constexpr bool is_interlaced(const FrameFormat& format) {
  return format.fields != FieldOrder::progressive;
}

/// 1 for a ratio that is not known.
constexpr double value_of(Ratio ratio) {
  return ratio.numerator > 0 && ratio.denominator > 0 ? 1.0 * ratio.numerator / ratio.denominator : 1;
}

}  // namespace pixkiln
