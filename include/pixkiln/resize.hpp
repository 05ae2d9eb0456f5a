#pragma once

#include <string_view>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// All but `gaussian` give zimg's bytes. Bicubic is Catmull-Rom, Lanczos has three lobes, and
/// `gaussian` is exp(-pi d^2) out to 2.
enum class Filter { point, bilinear, bicubic, lanczos, spline36, gaussian };

std::string_view name(Filter filter);
/// In any letter case. Throws ArgumentError, listing the names.
Filter parse_filter(std::string_view name);

struct ResizeOptions {
  /// A side of 0 follows the other, so that the picture keeps its shape.
  int width = 0;
  int height = 0;
  Filter filter = Filter::lanczos;
};

/// Of u8 or u16, each channel by itself unless alpha is declared: see declare_alpha(). An axis that keeps its
/// size is left alone.
Image resize(const Image& image, const ResizeOptions& options);

}  // namespace pixkiln
#pragma GCC visibility pop
