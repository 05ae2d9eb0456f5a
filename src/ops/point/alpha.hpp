// For operations that mix pixels: a pixel's colour must count only as much as the pixel is opaque.
#pragma once

#include <functional>

#include "pixkiln/image.hpp"

namespace pixkiln::point {

/// Makes each sample a weighted mean of others in its channel. It must take u16 and f32, and the image's own
/// type.
using Mixer = std::function<Image(const Image&)>;

/// `mix(image)`, with colour weighed by alpha if the image declares any. Where the result is wholly opaque or
/// wholly clear, it is that of the plain channels, so an opaque picture gives the same bytes either way.
Image mix_by_alpha(const Image& image, const Mixer& mix);

/// For a mixer that brings in a colour of its own. `mix_premultiplied` gets colours that are multiplied by
/// alpha, on a scale where white and opaque are premultiplied_white().
Image mix_by_alpha(const Image& image, const Mixer& mix, const Mixer& mix_premultiplied);
double premultiplied_white(Sample type);

/// `changed`, with the alpha of `image` if that declares any. Both have one shape.
Image keeping_alpha(const Image& image, const Image& changed);

}  // namespace pixkiln::point
