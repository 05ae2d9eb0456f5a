#include "pixkiln/denoise.hpp"

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "ops/denoise/means.hpp"
#include "ops/denoise/noise.hpp"
#include "pixkiln/frame.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

// The first is luma. `noise` is in levels of 255.
std::vector<Image> denoise_channels(const std::vector<Image>& channels, std::optional<double> noise,
                                    DenoiseStrength strength) {
  using namespace denoising;
  const int depth = channels[0].type() == Sample::u8 ? 8 : 16;
  std::vector<Likenesses> planes;
  planes.reserve(channels.size());
  for (const Image& channel : channels) planes.push_back({working_plane({channel, depth})});
  const std::vector<Noise> noises =
      noise ? std::vector(channels.size(), Noise{*noise * (1 << (working_bits - 8))})
            : measure_noise(planes, true);
  std::vector<Image> results;
  results.reserve(channels.size());
  for (std::size_t i = 0; i < channels.size(); ++i)
    results.push_back(denoise_plane({channels[i], depth}, planes[i], noises[i].in_space, strength, i > 0));
  return results;
}

// Detail is mostly in luma, so chroma can lose more of its noise than red, green or blue could.
Image denoise_colours(const Image& rgb, const DenoiseOptions& options) {
  const PixelFormat pixels = rgb.type() == Sample::u8 ? PixelFormat::rgb24 : PixelFormat::rgb48;
  const Frame yuv =
      convert(Frame({pixels, rgb.width(), rgb.height()}, {rgb}),
              {.pixels = PixelFormat::yuv444p16, .matrix = ColourMatrix::bt601, .range = ColourRange::full});
  // Each of BT.601's three channels has about this much of the noise in red, green and blue.
  constexpr double noise_share = 0.65;
  const std::optional<double> noise =
      options.noise ? std::optional(*options.noise * noise_share) : std::nullopt;
  const std::vector<Image> planes = denoise_channels(yuv.planes(), noise, options.strength);
  // The way back from 16 bits is not exact.
  if (std::ranges::equal(planes, yuv.planes(), {}, &Image::node, &Image::node)) return rgb;
  return convert(Frame(yuv.format(), planes), pixels).planes()[0];
}

Image denoise_still(const Image& image, const DenoiseOptions& options) {
  const Image plain = plain_channels(image);
  std::vector<Image> parts{colour_channels(image.shape()) == 3
                               ? denoise_colours(reorder(plain, {0, 1, 2}), options)
                               : denoise_channels({reorder(plain, {0})}, options.noise, options.strength)[0]};
  if (has_alpha(image.shape())) {
    const Image last = reorder(plain, {image.channels() - 1});
    parts.push_back(image.metadata().alpha ? last
                                           : denoise_channels({last}, options.noise, options.strength)[0]);
  }
  return merge(parts);
}

}  // namespace

PIXKILN_OPERATION(denoise, DenoiseOptions) {
  declare.help("Take out noise by non-local means. Three channels are taken for colours.");
  declare.input("image", {Sample::u8, Sample::u16});
  declare.choice("strength", &DenoiseOptions::strength,
                 "light leaves some grain, and strong gives up faint detail", {"light", "medium", "strong"});
  declare.number("noise", &DenoiseOptions::noise,
                 "Its standard deviation, in levels of 255; without it, it is measured", 0, 255);
  declare.example("noise=40");
  declare.calls(denoise);
}

Image denoise(const Image& image, const DenoiseOptions& options) {
  denoise_declaration().check(image, options);
  return graph::make_later("denoise", image.shape(), {image}, [options](const std::vector<Image>& inputs) {
    return denoise_still(inputs[0], options);
  });
}

}  // namespace pixkiln
