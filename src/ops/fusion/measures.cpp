#include "ops/fusion/measures.hpp"

#include "ops/arithmetic/log_f32.cl.hpp"
#include "ops/fusion/local_entropy.cl.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/blur.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::fusion {
namespace {

// Keeps logarithms and quotients finite.
constexpr double almost_nothing = 1e-12;

Image evaluated(Image image) {
  image.evaluate();
  return image;
}

Image raised(const Image& values, double exponent) {
  return exp(log(max(values, almost_nothing)) * exponent);
}

// CIE's L*, over 100, of light in sRGB's primaries.
Image l_star_of(const Image& red, const Image& green, const Image& blue) {
  const Image light = red * 0.212671 + green * 0.715160 + blue * 0.072169;
  return select(light < 0.008856, light * 9.033, raised(light, 1.0 / 3) * 1.16 - 0.16);
}

}  // namespace

Image local_entropy(const Image& values, int window) {
  const graph::Task launch = [window](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const graph::Spans spans = graph::spans_for(device, 4);
    const Shape& shape = inputs[0].shape;
    graph::Surface result = graph::allocate(device, shape);
    device.launch(graph::start_program(device, "local_entropy", spans)
                      .define("STEP", "natural_log")
                      .add(kernels::log_f32)
                      .add(kernels::local_entropy),
                  graph::span_grid(device, spans, shape),
                  runtime::Arguments(inputs[0], graph::size_of(shape), window / 2, result));
    return result;
  };
  return graph::make_image("local_entropy", values.shape(), launch, {values});
}

Image Measures::plane(int number) const {
  return convert(canvas_.image_of(shot_, number),
                 {.to = Sample::f32, .scale = 1.0 / panorama::white_of(canvas_.shape.type)});
}

std::optional<Image> Measures::presence() const {
  if (!has_gaps_) return std::nullopt;
  return select(canvas_.image_of(shot_, canvas_.shape.channels) > 0.0, 1.0, 0.0);
}

Image Measures::grey(const Projector& projector) const {
  using enum Projector::Kind;
  if (canvas_.shape.channels == 1) return plane(0);
  const Image red = plane(0);
  const Image green = plane(1);
  const Image blue = plane(2);
  const auto darkest = [&] { return min(min(red, green), blue); };
  const auto brightest = [&] { return max(max(red, green), blue); };
  constexpr double gamma = 1 / 0.45;
  switch (projector.kind) {
    case least:
      return darkest();
    case most:
      return brightest();
    case lightness:
      return (darkest() + brightest()) * 0.5;
    case l_star:
      return l_star_of(red, green, blue);
    case primed_l_star:
      return l_star_of(raised(red, gamma), raised(green, gamma), raised(blue, gamma));
    default:
      return red * projector.shares[0] + green * projector.shares[1] + blue * projector.shares[2];
  }
}

Image Measures::exposed_grey(const Criteria& criteria) const {
  constexpr double far_from_any_optimum = 1e9;
  // A sample that equals a cutoff stays, however both were rounded.
  constexpr double rounding = 1e-6;
  Image greys = grey(criteria.grey);
  if (criteria.exposure.lower > 0)
    greys = select(grey(criteria.darkest) < criteria.exposure.lower - rounding, far_from_any_optimum, greys);
  if (criteria.exposure.upper != 1)
    greys =
        select(grey(criteria.brightest) > criteria.exposure.upper + rounding, far_from_any_optimum, greys);
  return greys;
}

Image Measures::mean_of(const Image& values, const std::function<Image(const Image&)>& blur) const {
  const std::optional<Image> there = presence();
  return there ? blur(values) / max(blur(*there), almost_nothing) : blur(values);
}

Image Measures::smoothed(const Image& values, double sigma) const {
  return mean_of(values, [&](const Image& image) { return gaussian_blur(image, {sigma}); });
}

Image Measures::without_gaps(const Image& values) const {
  const std::optional<Image> there = presence();
  return there ? values * *there : values;
}

Image Measures::deviation(const Image& greys, int window) const {
  const auto box = [&](const Image& image) { return box_blur(image, {window, window}); };
  const Image mean = mean_of(greys, box);
  const double samples = 1.0 * window * window;
  return sqrt(max(mean_of(greys * greys, box) - mean * mean, 0.0) * (samples / (samples - 1)));
}

// The Laplacian of a Gaussian, from what one more small blur changes: half its variance times the Laplacian.
Image Measures::curvature(const Image& greys, double scale) const {
  const Image smooth = evaluated(smoothed(greys, scale));
  constexpr double variance_of_box = 2.0 / 3;
  return abs(box_blur(smooth, {3, 3}) - smooth) * (2 / variance_of_box);
}

Image Measures::contrast(const Criteria& criteria) const {
  const Image greys = evaluated(grey(criteria.grey));
  const int window = criteria.weights.contrast_window_size | 1;
  if (criteria.edge_scale == 0) return deviation(greys, window);
  Image enhanced = greys;
  if (criteria.enhancing_scale > 0)
    enhanced =
        greys + without_gaps(greys - smoothed(greys, criteria.enhancing_scale)) * criteria.enhancing_factor;
  const Image edges = curvature(enhanced, criteria.edge_scale);
  const double least = criteria.least_curvature;
  return least >= 0 ? select(edges < least, 0.0, edges)
                    : select(edges < -least, deviation(greys, window), edges);
}

Image Measures::entropy(const Criteria& criteria) const {
  std::optional<Image> least;
  for (int colour = 0; colour < canvas_.shape.channels; ++colour) {
    Image values = clamp(plane(colour), criteria.entropy.lower, criteria.entropy.upper);
    // 0 over 0 is the NaN that marks a gap.
    if (const std::optional<Image> there = presence()) values = values * *there / *there;
    const Image own = local_entropy(values, criteria.weights.entropy_window_size);
    least = evaluated(least ? min(*least, own) : own);
  }
  return least.value();
}

Image Measures::sharpness() const {
  // Detail is what a blur of this size removes, which defocus weakens first.
  constexpr double detail_sigma = 1;
  // Wide enough to average noise out, and to give the blurred fringe beside an edge to the sharp shot.
  constexpr double pooling_sigma = 3;
  const Image greys = evaluated(grey());
  const Image detail = without_gaps(greys - smoothed(greys, detail_sigma));
  return smoothed(detail * detail, pooling_sigma);
}

}  // namespace pixkiln::fusion
