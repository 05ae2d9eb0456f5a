#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "base/layout.hpp"
#include "graph/sink.hpp"
#include "ops/colour/quick_powers.cl.hpp"
#include "ops/filter/bilateral.cl.hpp"
#include "ops/filter/linear.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/filter.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

// The time grows with the window, and a display's GPU is reset after two seconds.
constexpr int largest_bilateral_radius = 75;

// As in bilateral.cl.
struct BilateralTap {
  int x;
  int y;
  float exponent;
};

int bilateral_radius(const BilateralOptions& options) {
  return std::max(
      options.size > 0 ? options.size / 2 : static_cast<int>(std::nearbyint(1.5 * options.sigma_space)), 1);
}

// The binary logarithm of a Gaussian, over the squared distance.
double falloff_of(double sigma) {
  return -std::numbers::log2e / (2 * sigma * sigma);
}

std::vector<BilateralTap> taps_in_disc(int radius, double sigma) {
  std::vector<BilateralTap> taps;
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) {
      const int square = x * x + y * y;
      if (square > 0 && square <= radius * radius)
        taps.push_back({x + radius, y + radius, static_cast<float>(square * falloff_of(sigma))});
    }
  }
  return taps;
}

}  // namespace

PIXKILN_OPERATION(bilateral, BilateralOptions) {
  declare.help("Blur, but keep edges. u8 is within 1 of OpenCV's bilateralFilter.");
  declare.input("image", {Sample::u8, Sample::i8, Sample::u16, Sample::i16, Sample::f32, Sample::f64},
                "f64 is filtered in f32");
  declare.number("size", &BilateralOptions::size, "The window's diameter; 0 is three times sigma_space", 0,
                 2 * largest_bilateral_radius + 1);
  declare
      .number("sigma_colour", &BilateralOptions::sigma_colour,
              "Samples that differ by much more do not mix. By default a tenth of white", 1e-15, 1e15)
      .expected = "a number above 0";
  declare.number("sigma_space", &BilateralOptions::sigma_space, "The blur's width in pixels", 0.01, 1e6);
  canvas::declare_border(declare);
  declare.reach([](const BilateralOptions& options) {
    return canvas::reach_with(options.border, bilateral_radius(options), bilateral_radius(options));
  });
  declare.example("size=5,sigma_colour=40");
  declare.calls(bilateral);
}

Image bilateral(const Image& image, const BilateralOptions& options) {
  const canvas::Outside outside = canvas::check_with_border(bilateral_declaration(), image, options);
  const int radius = bilateral_radius(options);
  if (radius > largest_bilateral_radius) {
    throw ArgumentError(fmt::format(
        "bilateral: a sigma_space of {} needs too large a window; give a size as well", options.sigma_space));
  }
  const std::vector<BilateralTap> taps = taps_in_disc(radius, options.sigma_space);
  const auto falloff =
      static_cast<float>(falloff_of(options.sigma_colour.value_or(facts_of(image.type()).highest / 10)));
  const auto launch = [=](runtime::Device& device, std::span<const graph::Surface> inputs,
                          const graph::Sink& sink) {
    runtime::Program program = sink.start_program(device, "bilateral");
    program.define("CHANNELS", inputs[0].shape.channels).add(kernels::quick_powers).add(kernels::bilateral);
    device.launch(
        program, graph::span_grid(device, sink.spans(), sink.shape()),
        runtime::Arguments(inputs[0], filtering::send_table(device, taps), static_cast<int>(taps.size()),
                           radius, falloff, graph::size_of(sink.shape()), sink));
  };
  const Image floats =
      convert(canvas::padded(image, {radius, radius, radius, radius}, outside), {.to = Sample::f32});
  const Image planes = image.channels() == 1 ? floats : graph::copy_of(floats, graph::Packing::planar);
  return convert(
      graph::make_image("bilateral", with_samples(image.shape(), image.channels(), Sample::f32),
                        graph::Producer{graph::spans_for(graph::device_of(image), 4), launch}, {planes}),
      {.to = image.type()});
}

}  // namespace pixkiln
