// Where each pixel of a result comes from, in the forms that warp_places.cl reads.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "pixkiln/image.hpp"

namespace pixkiln::warping {

/// By rows. It takes (x, y, 1) of the result to the image.
using Matrix = std::array<std::array<double, 3>, 3>;

struct Places {
  enum class Kind { affine, perspective, full_map, mesh };

  Kind kind;
  /// Of the result.
  int width;
  int height;
  /// Affine: the first pixel's x and y, and their steps across and down, with 32 bits of fraction.
  std::array<std::array<std::int64_t, 2>, 3> steps{};
  /// Perspective: the rows of the matrix.
  std::array<std::array<float, 4>, 3> rows{};
  std::optional<Image> map{};
};

/// The matrix must be finite. Pixels for which it gives a w of 0 or less come from nowhere.
Places places_by_matrix(const Matrix& to_image, int width, int height);

/// `map` has two channels of f32.
Places places_by_map(const Image& map, int width, int height);

}  // namespace pixkiln::warping
