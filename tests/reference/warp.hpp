// Sampling at any places, in f64 and pixel by pixel.
#pragma once

#include <array>
#include <functional>

#include "pixkiln/warp.hpp"
#include "tests/reference/pictures.hpp"

namespace pixkiln::reference {

/// The x and y from which a pixel of the result comes. NaN is nowhere.
using PlaceOf = std::function<std::array<double, 2>(int x, int y)>;

/// `matrix` has three rows, and takes the result to the image. Where w is not positive there is no place.
PlaceOf places_by_matrix(const std::vector<std::vector<double>>& matrix);

/// Of a result of this size. The mesh must outlive the function.
PlaceOf places_by_mesh(const PixelView& mesh, int width, int height);

/// Not for bits. The options must have a size, and a value for each channel or none.
HostImage sample_places(const PixelView& pixels, const PlaceOf& place_of, const RemapOptions& options);

}  // namespace pixkiln::reference
