#include "pixkiln/blur.hpp"

#include <cmath>

#include "ops/blur/box.hpp"
#include "ops/filter/linear.hpp"
#include "ops/point/alpha.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

// A Gaussian's time grows with its window, and a display's GPU is reset after two seconds.
constexpr int most_radius = 1000;

// Up to this width plus height, adding a box's taps one by one is faster than adding blocks. It is the same
// on every device, because the two round floats differently.
constexpr int most_direct_taps = 50;
// Sums of bytes are exact in every way, so a CPU may change to running sums sooner.
constexpr int most_direct_byte_taps = 22;

int radius_of(const GaussianOptions& options) {
  return options.radius > 0 ? options.radius : static_cast<int>(std::ceil(3 * options.sigma));
}

}  // namespace

PIXKILN_OPERATION(gaussian_blur, GaussianOptions) {
  declare.help("Blur with a Gaussian.");
  declare.input("image", any_number);
  declare.number("sigma", &GaussianOptions::sigma, "Its width in pixels", 0.01, 300);
  declare.number("radius", &GaussianOptions::radius, "Where it ends; 0 is three sigmas", 0, most_radius);
  canvas::declare_border(declare);
  declare.reach([](const GaussianOptions& options) {
    return canvas::reach_with(options.border, radius_of(options), radius_of(options));
  });
  declare.example("sigma=1.5");
  declare.calls(gaussian_blur);
}

Image gaussian_blur(const Image& image, const GaussianOptions& options) {
  const canvas::Outside outside = canvas::check_with_border(gaussian_blur_declaration(), image, options);
  const int radius = radius_of(options);
  const filtering::Weights weights = filtering::gaussian_weights(options.sigma, radius);
  const auto blur = [&](const Image& samples) {
    return filtering::convolve_separable("gaussian_blur", samples, {weights, weights}, samples.type());
  };
  return canvas::with_border(image, {radius, radius, radius, radius}, outside,
                             [&](const Image& framed) { return point::mix_by_alpha(framed, blur); });
}

PIXKILN_OPERATION(box_blur, BoxOptions) {
  declare.help("The mean of a window.");
  declare.input("image", any_number);
  declare.number("width", &BoxOptions::width, "Columns", 1, 2 * most_radius + 1);
  declare.number("height", &BoxOptions::height, "Rows", 1, 2 * most_radius + 1);
  canvas::declare_border(declare);
  declare.reach(
      [](const BoxOptions& box) { return canvas::reach_with(box.border, box.width / 2, box.height / 2); });
  declare.example("width=5,height=3");
  declare.variant("width=101,height=101");
  declare.calls(box_blur);
}

Image box_blur(const Image& image, const BoxOptions& options) {
  const canvas::Outside outside = canvas::check_with_border(box_blur_declaration(), image, options);
  const auto blur = [&](const Image& samples) {
    if (samples.type() == Sample::u8 && graph::device_of(samples).schedule() == Schedule::cpu &&
        options.width + options.height > most_direct_byte_taps)
      return blur::mean_by_running_sums(samples, options);
    if (options.width + options.height > most_direct_taps)
      return convert(blur::mean_by_blocks(samples, options), {.to = samples.type()});
    const filtering::Separable ones{filtering::Weights(options.height, 1),
                                    filtering::Weights(options.width, 1), options.width * options.height};
    return filtering::convolve_separable("box_blur", samples, ones, samples.type());
  };
  return canvas::with_border(image, canvas::margins_for(options.width, options.height), outside,
                             [&](const Image& framed) { return point::mix_by_alpha(framed, blur); });
}

}  // namespace pixkiln
