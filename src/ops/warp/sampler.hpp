// Takes an image's pixels from given places: what warp, remap and rotate share.
#pragma once

#include "ops/warp/places.hpp"
#include "pixkiln/warp.hpp"

namespace pixkiln::warping {

struct Sampler {
  Sampling sampling = Sampling::bilinear;
  Border border = Border::constant;
  /// For each channel, on the scale of the samples. Whole numbers for an integer type.
  std::array<double, 4> value{};
};

/// Each channel by itself, for u8, u16 and f32.
Image sample_channels(std::string_view operation, const Image& image, const Places& places,
                      const Sampler& sampler);

/// The same for bits too, and with colour weighed by declared alpha.
Image sample(std::string_view operation, const Image& image, const Places& places, const Sampler& sampler);

}  // namespace pixkiln::warping
