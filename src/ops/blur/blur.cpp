#include "pixkiln/blur.hpp"

#include <cmath>
#include <numeric>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/elementwise.hpp"
#include "graph/pixel_access.hpp"
#include "graph/sink.hpp"
#include "ops/blur/box.hpp"
#include "ops/blur/convolve.cl.hpp"
#include "ops/blur/reflect.cl.hpp"
#include "ops/point/alpha.hpp"
#include "pixkiln/point.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {
namespace {

// A Gaussian's time grows with its window, and a display's GPU is reset after two seconds.
constexpr int most_radius = 1000;

// Up to this width plus height, adding a box's taps one by one is faster than adding blocks. It is the same
// on every device, because the two round floats differently.
constexpr int most_direct_taps = 50;

int radius_of(const GaussianOptions& options) {
  return options.radius > 0 ? options.radius : static_cast<int>(std::ceil(3 * options.sigma));
}

runtime::BufferPtr send_weights(runtime::Device& device, const std::vector<double>& weights, Sample work) {
  const std::vector<float> narrow(weights.begin(), weights.end());
  const auto bytes =
      work == Sample::f64 ? std::as_bytes(std::span(weights)) : std::as_bytes(std::span(narrow));
  const std::string key = "weights " + std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return *device.remember<runtime::BufferPtr>(key, [&] { return runtime::copy_to_device(device, bytes); });
}

Image pass(std::string_view operation, const Image& image, bool across, const std::vector<double>& weights,
           double divisor) {
  const Sample work = graph::float_for(image.type());
  const runtime::Arguments taps(send_weights(graph::device_of(image), weights, work),
                                static_cast<int>(weights.size()), graph::scalar_of(work, divisor).value);
  const auto launch = [=](runtime::Device& device, std::span<const graph::Surface> inputs,
                          const graph::Sink& sink) {
    const Shape& shape = inputs[0].shape;
    runtime::Program program = sink.start_program(device, "convolve");
    program.define("SAMPLE", graph::cl_type(shape.type))
        .define("WORK", graph::cl_type(work))
        .define("CHANNELS", shape.channels)
        .define("ACROSS", across ? 1 : 0);
    if (!across) graph::add_loader(program, "load_pixels", inputs[0], sink.spans());
    device.launch(program.add(kernels::reflect).add(kernels::convolve),
                  graph::span_grid(device, sink.spans(), shape),
                  runtime::Arguments(inputs[0], graph::size_of(shape), taps, sink));
  };
  return graph::make_image(operation, with_samples(image.shape(), image.channels(), work),
                           graph::Producer{graph::spans_for(graph::device_of(image), 4), launch}, {image},
                           across ? graph::Packing::interleaved : graph::Packing::planar);
}

Image convolve(std::string_view operation, const Image& image, const std::vector<double>& down,
               const std::vector<double>& across, double divisor) {
  return convert(pass(operation, pass(operation, image, false, down, 1), true, across, divisor),
                 {.to = image.type()});
}

}  // namespace

PIXKILN_OPERATION(gaussian_blur, GaussianOptions) {
  declare.help("Blur with a Gaussian.");
  declare.input("image", any_number);
  declare.number("sigma", &GaussianOptions::sigma, "Its width in pixels", 0.01, 300);
  declare.number("radius", &GaussianOptions::radius, "Where it ends; 0 is three sigmas", 0, most_radius);
  declare.reach([](const GaussianOptions& options) {
    return graph::Reach{radius_of(options), radius_of(options)};
  });
  declare.example("sigma=1.5");
  declare.calls(gaussian_blur);
}

Image gaussian_blur(const Image& image, const GaussianOptions& options) {
  gaussian_blur_declaration().check(image, options);
  const int radius = radius_of(options);
  std::vector<double> weights;
  for (int offset = -radius; offset <= radius; ++offset)
    weights.push_back(std::exp(-0.5 * std::pow(offset / options.sigma, 2)));
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return point::mix_by_alpha(
      image, [&](const Image& samples) { return convolve("gaussian_blur", samples, weights, weights, 1); });
}

PIXKILN_OPERATION(box_blur, BoxOptions) {
  declare.help("The mean of a window.");
  declare.input("image", any_number);
  declare.number("width", &BoxOptions::width, "Columns", 1, 2 * most_radius + 1);
  declare.number("height", &BoxOptions::height, "Rows", 1, 2 * most_radius + 1);
  declare.reach([](const BoxOptions& box) { return graph::Reach{box.width / 2, box.height / 2}; });
  declare.example("width=5,height=3");
  declare.variant("width=101,height=101");
  declare.calls(box_blur);
}

Image box_blur(const Image& image, const BoxOptions& options) {
  box_blur_declaration().check(image, options);
  return point::mix_by_alpha(image, [&](const Image& samples) {
    if (options.width + options.height > most_direct_taps)
      return convert(blur::mean_by_blocks(samples, options), {.to = samples.type()});
    // Whole weights and one division keep integer sums exact, as far as the float type holds them.
    return convolve("box_blur", samples, std::vector<double>(options.height, 1),
                    std::vector<double>(options.width, 1), options.width * options.height);
  });
}

}  // namespace pixkiln
