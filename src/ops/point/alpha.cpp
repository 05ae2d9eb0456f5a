#include "ops/point/alpha.hpp"

#include <cmath>

#include "base/layout.hpp"
#include "base/sample_types.hpp"
#include "graph/declaration.hpp"
#include "graph/elementwise.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace point {
namespace {

// Premultiplied bytes are mixed as u16, which is faster and smaller than floats. They use half of its range,
// so that a filter's overshoot is not clipped: clipping alpha but not colour would change their ratio.
constexpr double premultiplied_byte_gain = 128;

// Float weights sum to 1 only roughly. Alpha within this share of opaque is opaque, which is under one step
// of u16.
constexpr double opaque_tolerance = 1e-5;

// What with_alpha() adds.
Image colours_of(const Image& image) {
  return reorder(image, image.channels() == 2 ? std::vector{0} : std::vector{0, 1, 2});
}

// The last channel, repeated.
Image alpha_of(const Image& image, int channels = 1) {
  return reorder(image, std::vector(channels, image.channels() - 1));
}

Image premultiplied(const Image& image) {
  const Sample work = graph::float_for(image.type());
  const double opaque = facts_of(image.type()).highest;
  const Image colours = convert(with_alpha(colours_of(image)),
                                {.to = work, .scale = premultiplied_white(image.type()) / (opaque * opaque)});
  const Image product = colours * convert(alpha_of(image, image.channels()), {.to = work});
  return plain_channels(convert(product, {.to = image.type() == Sample::u8 ? Sample::u16 : work}));
}

Image with_declared_alpha(const Image& image, bool declared) {
  Metadata metadata = image.metadata();
  metadata.alpha = declared;
  return image.with_metadata(std::move(metadata));
}

}  // namespace

double premultiplied_white(Sample type) {
  return facts_of(type).highest * (type == Sample::u8 ? premultiplied_byte_gain : 1);
}

Image keeping_alpha(const Image& image, const Image& changed) {
  return (image.metadata().alpha ? merge({colours_of(changed), alpha_of(image)}) : changed)
      .with_metadata(image.metadata());
}

Image mix_by_alpha(const Image& image, const Mixer& mix) {
  return mix_by_alpha(image, mix, mix);
}

Image mix_by_alpha(const Image& image, const Mixer& mix, const Mixer& mix_premultiplied) {
  Image plain = mix(image);
  if (!image.metadata().alpha) return plain;
  const Sample type = image.type();
  const Image sums = convert(mix_premultiplied(premultiplied(image)), {.to = graph::float_for(type)});
  const Image weighed = convert(colours_of(sums) / alpha_of(sums, colour_channels(image.shape())),
                                {.to = type, .scale = facts_of(type).highest});

  const Image weight = alpha_of(sums);
  const double white = premultiplied_white(type);
  const Image clear = weight <= 0;
  const Image opaque = abs(weight - white) <= opaque_tolerance * white;
  const Image colours = select(clear | opaque, colours_of(plain), weighed);
  // A filter's ringing can leave a trace of alpha in the plain result where no colour was found for it.
  const Image plain_alpha = alpha_of(plain);
  const Image alpha = select(clear, min(plain_alpha, 0), plain_alpha);
  return merge({colours, alpha}).with_metadata(plain.metadata());
}

}  // namespace point

PIXKILN_OPERATION(declare_alpha, NoOptions) {
  declare.help(
      "Say that the last of 2 or 4 channels is alpha, so that scaling, blurs and rotation weigh colour by "
      "it.");
  declare.input("image", any_type);
  declare.pointwise();
  declare.example("", {{.channels = 4}});
  declare.calls(declare_alpha);
}

Image declare_alpha(const Image& image) {
  return point::with_declared_alpha(image, true);
}

PIXKILN_OPERATION(plain_channels, NoOptions) {
  declare.help(
      "Stop weighing colour by alpha: scaling, blurs and rotation then treat each channel by itself.");
  declare.input("image", any_type);
  declare.pointwise();
  declare.example("", {{.channels = 4}});
  declare.calls(plain_channels);
}

Image plain_channels(const Image& image) {
  return point::with_declared_alpha(image, false);
}

}  // namespace pixkiln
