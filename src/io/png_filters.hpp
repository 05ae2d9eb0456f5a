// PNG stores each byte as its difference from a guess, which is made of the pixels to the left and above.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pixkiln::io {

enum class PngFilter : std::uint8_t { none, left, above, average, paeth };

/// The functions below read this far past the end of a row.
inline constexpr std::size_t png_row_margin = 16;

struct PngRowLayout {
  std::size_t bytes = 0;
  /// From a byte to the same one of the next pixel: 1 to 8.
  std::size_t step = 1;
};

/// Writes the number of the filter that promises the smallest result, and then the differences. Both rows
/// have a margin of zeros before them. `to` needs a margin after it.
void filter_png_row(const PngRowLayout& layout, const std::uint8_t* row, const std::uint8_t* above,
                    std::uint8_t* to);

/// The reverse. Throws BadFile for an unknown filter.
void unfilter_png_row(const PngRowLayout& layout, const std::uint8_t* stored, const std::uint8_t* above,
                      std::uint8_t* row);

}  // namespace pixkiln::io
