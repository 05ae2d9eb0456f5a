#pragma once

#include <string_view>

#include "pixkiln/grown_struct.hpp"
#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// The first five give zimg's bytes. Bicubic is Catmull-Rom, Lanczos has three lobes, and `gaussian` is
/// exp(-pi d^2) out to 2. `area` is the mean of what each new pixel covers, as OpenCV's INTER_AREA.
enum class Filter { point, bilinear, bicubic, lanczos, spline36, gaussian, area };

std::string_view name(Filter filter);
/// In any letter case. Throws ArgumentError, listing the names.
Filter parse_filter(std::string_view name);

/// How a picture gets into a box of another shape.
enum class Fit {
  /// It takes the box's shape.
  stretch,
  /// It keeps its shape, and becomes as large as fits in the box.
  inside,
  /// The same, but it is never enlarged.
  shrink,
  /// It keeps its shape and fills the box, and what sticks out on both sides is cut off. Not for frames.
  cover,
};

struct ResizeOptions {
  /// A side of 0 follows the other, so that the picture keeps its shape.
  int width = 0;
  int height = 0;
  Filter filter = Filter::lanczos;
  Fit fit = Fit::stretch;

  static constexpr auto bound_members() {
    return std::tuple(&ResizeOptions::width, &ResizeOptions::height, &ResizeOptions::filter);
  }
};

/// Each channel by itself unless alpha is declared: see declare_alpha(). An axis that keeps its size is left
/// alone. i32 holds labels, which must not mix, so it is always scaled by `point`. Bits are scaled as grey,
/// and are ink from half on. i8, i16 and floats are filtered in f32, which is not clamped.
Image resize(const Image& image, const ResizeOptions& options);

}  // namespace pixkiln
#pragma GCC visibility pop
