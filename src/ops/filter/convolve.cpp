// The linear filters: one's own weights, derivatives, and sharpening.
#include <fmt/format.h>

#include <cmath>

#include "base/layout.hpp"
#include "graph/elementwise.hpp"
#include "ops/filter/linear.hpp"
#include "ops/point/alpha.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/filter.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

using filtering::Matrix;
using filtering::Weights;

// The time grows with the window, and a display's GPU is reset after two seconds.
constexpr std::size_t most_weights_on_a_side = 2001;
constexpr std::size_t most_weights_in_a_matrix = std::size_t{127} * 127;

template <typename Options>
void declare_type(graph::Declaration<Options>& declare, std::string help) {
  declare.choice("to", &Options::to, std::move(help), sample_type_names(Sample::u8), Sample::u8);
}

graph::Int2 window_size(const ConvolveOptions& options) {
  if (options.weights.empty()) return {};
  return {static_cast<int>(options.weights[0].size()),
          static_cast<int>(std::max(options.weights.size(), options.down.size()))};
}

void check_weights(const ConvolveOptions& options) {
  if (options.weights.empty())
    throw ArgumentError("convolve: give the weights, as in ((0,1,0),(1,4,1),(0,1,0))");
  if (!options.down.empty() && options.weights.size() > 1) {
    throw ArgumentError(fmt::format("convolve: with weights down, the weights must be one row, and have {}",
                                    options.weights.size()));
  }
  const auto [width, height] = window_size(options);
  if (std::cmp_greater(std::max(width, height), most_weights_on_a_side) ||
      options.weights.size() * width > most_weights_in_a_matrix) {
    throw ArgumentError(
        fmt::format("convolve: {}x{} weights are too many. A matrix may have {}, and a side {}", width,
                    height, most_weights_in_a_matrix, most_weights_on_a_side));
  }
}

// A binomial's weights, of which `order` smoothings are replaced by differences.
Weights derivative(int order, int size) {
  if (size == 1 && order > 0) size = 3;
  Weights weights{1};
  for (int step = 1; step < size; ++step) {
    Weights longer(weights.size() + 1);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      longer[i] += step <= order ? -weights[i] : weights[i];
      longer[i + 1] += weights[i];
    }
    weights = std::move(longer);
  }
  return weights;
}

Matrix sobel_weights(int dx, int dy, int size) {
  Matrix weights;
  for (const double factor : derivative(dy, size)) {
    for (double& weight : weights.emplace_back(derivative(dx, size))) weight *= factor;
  }
  return weights;
}

template <typename Options>
void declare_derivative(graph::Declaration<Options>& declare) {
  declare_type(declare, "The result's type. By default i16 from 8 bits up to size 5, and otherwise a float");
  canvas::declare_border(declare);
  declare.reach([](const Options& options) {
    const int reach = std::max(options.size / 2, 1);
    return canvas::reach_with(options.border, reach, reach);
  });
}

// One that holds every derivative.
Sample derivative_type(Sample type, int size) {
  return sample_bytes(type) == 1 && size <= 5 ? Sample::i16 : graph::float_for(type);
}

void require_odd(const graph::Signature& operation, int size) {
  if (size % 2 == 0)
    throw ArgumentError(fmt::format("{}: size is {}, and must be odd", operation.name, size));
}

int unsharp_radius(const UnsharpOptions& options) {
  return static_cast<int>(std::ceil(3 * options.sigma));
}

}  // namespace

PIXKILN_OPERATION(convolve, ConvolveOptions) {
  declare.help(
      "The weighted sum of a window, as OpenCV's filter2D and sepFilter2D. Integers are within 1 of theirs.");
  declare.input("image", any_number);
  declare.matrix("weights", &ConvolveOptions::weights, "Rows of weights, centred and not flipped");
  declare.list("down", &ConvolveOptions::down,
               "For a separable filter: its column. The weights are then its row");
  declare_type(declare, "The result's type, if it is not the image's");
  canvas::declare_border(declare);
  declare.reach([](const ConvolveOptions& options) {
    const auto [width, height] = window_size(options);
    return canvas::reach_with(options.border, width / 2, height / 2);
  });
  declare.example("weights=((0,-0.5,0),(-0.5,3,-0.5),(0,-0.5,0))");
  declare.calls(convolve);
}

Image convolve(const Image& image, const ConvolveOptions& options) {
  const canvas::Outside outside = canvas::check_with_border(convolve_declaration(), image, options);
  check_weights(options);
  const Sample to = options.to.value_or(image.type());
  if (options.down.empty())
    return filtering::convolve_matrix("convolve", image, options.weights, outside, to);
  const auto [width, height] = window_size(options);
  return canvas::with_border(image, canvas::margins_for(width, height), outside, [&](const Image& framed) {
    return filtering::convolve_separable("convolve", framed, {options.down, options.weights[0]}, to);
  });
}

PIXKILN_OPERATION(sobel, SobelOptions) {
  declare.help("A derivative, or the gradient's length. Derivatives of u8 are OpenCV's exactly.");
  declare.input("image", any_number);
  declare.number("dx", &SobelOptions::dx, "The order across. If both orders are 0, the gradient's length", 0,
                 2);
  declare.number("dy", &SobelOptions::dy, "The order down", 0, 2);
  declare.number("size", &SobelOptions::size, "The window's side, which is odd. 1 does not smooth", 1, 7);
  declare_derivative(declare);
  declare.example("dx=1");
  declare.variant("dx=0");
  declare.variant("size=7");
  declare.calls(sobel);
}

Image sobel(const Image& image, const SobelOptions& options) {
  const canvas::Outside outside = canvas::check_with_border(sobel_declaration(), image, options);
  require_odd(sobel_declaration(), options.size);
  const Sample exact = derivative_type(image.type(), options.size);
  const auto slope = [&](int dx, int dy, Sample to) {
    return plain_channels(
        filtering::convolve_matrix("sobel", image, sobel_weights(dx, dy, options.size), outside, to));
  };
  if (options.dx + options.dy > 0) return slope(options.dx, options.dy, options.to.value_or(exact));
  const Sample work = graph::float_for(image.type());
  const Image length = graph::apply("sobel", {.value = "sqrt(a * a + b * b)", .work = work, .result = work},
                                    {slope(1, 0, exact), slope(0, 1, exact)});
  return convert(length, {.to = options.to.value_or(work)});
}

PIXKILN_OPERATION(laplacian, LaplacianOptions) {
  declare.help("The sum of the second derivatives. That of u8 is OpenCV's exactly.");
  declare.input("image", any_number);
  declare.number("size", &LaplacianOptions::size,
                 "The window's side, which is odd. 1 takes the four nearest pixels", 1, 7);
  declare_derivative(declare);
  declare.example("size=3");
  declare.calls(laplacian);
}

Image laplacian(const Image& image, const LaplacianOptions& options) {
  const canvas::Outside outside = canvas::check_with_border(laplacian_declaration(), image, options);
  require_odd(laplacian_declaration(), options.size);
  Matrix weights{{0, 1, 0}, {1, -4, 1}, {0, 1, 0}};
  if (options.size > 1) {
    const Matrix across = sobel_weights(2, 0, options.size);
    weights = across;
    for (int y = 0; y < options.size; ++y) {
      for (int x = 0; x < options.size; ++x) weights[y][x] += across[x][y];
    }
  }
  const Sample to = options.to.value_or(derivative_type(image.type(), options.size));
  return plain_channels(filtering::convolve_matrix("laplacian", image, weights, outside, to));
}

PIXKILN_OPERATION(unsharp, UnsharpOptions) {
  declare.help("Sharpen: add what a Gaussian blur takes away. Integers are within 1 of the exact result.");
  declare.input("image", any_number);
  declare.number("sigma", &UnsharpOptions::sigma, "Of the blur, in pixels", 0.01, 300);
  declare.number("amount", &UnsharpOptions::amount, "Multiplies the difference from the blur", 0, 100);
  declare.number("threshold", &UnsharpOptions::threshold, "A smaller difference is left alone", 0);
  canvas::declare_border(declare);
  declare.reach([](const UnsharpOptions& options) {
    return canvas::reach_with(options.border, unsharp_radius(options), unsharp_radius(options));
  });
  declare.example("sigma=1,amount=1.5");
  declare.calls(unsharp);
}

Image unsharp(const Image& image, const UnsharpOptions& options) {
  const canvas::Outside outside = canvas::check_with_border(unsharp_declaration(), image, options);
  const int radius = unsharp_radius(options);
  const Weights weights = filtering::gaussian_weights(options.sigma, radius);
  const filtering::Sharpening sharpening{options.amount, options.threshold};
  return canvas::with_border(image, {radius, radius, radius, radius}, outside, [&](const Image& framed) {
    if (!image.metadata().alpha)
      return filtering::convolve_separable("unsharp", framed, {weights, weights, 1, sharpening},
                                           image.type());
    const Sample work = graph::float_for(image.type());
    const auto blur = [&](const Image& samples) {
      return filtering::convolve_separable("unsharp", samples, {weights, weights}, work);
    };
    // mix_by_alpha() takes floats to run from 0 to 1.
    const double white = facts_of(image.type()).highest;
    const Image blurred =
        point::mix_by_alpha(convert(framed, {.to = work, .scale = 1 / white}), blur) * white;
    return point::keeping_alpha(framed, filtering::sharpened(framed, blurred, sharpening));
  });
}

}  // namespace pixkiln
