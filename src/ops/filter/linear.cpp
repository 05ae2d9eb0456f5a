#include "ops/filter/linear.hpp"

#include <cmath>
#include <numeric>

#include "base/layout.hpp"
#include "graph/elementwise.hpp"
#include "graph/pixel_access.hpp"
#include "graph/sink.hpp"
#include "ops/blur/mirror_ends.cl.hpp"
#include "ops/blur/reflect.cl.hpp"
#include "ops/colour/nearest_bytes.cl.hpp"
#include "ops/filter/convolve_pass.cl.hpp"
#include "ops/filter/convolve_strips.cl.hpp"
#include "ops/filter/convolve_window.cl.hpp"
#include "ops/filter/fetch_ahead.cl.hpp"
#include "ops/filter/nine_bytes.hpp"
#include "ops/filter/weighted_sums.cl.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::filtering {
namespace {

using graph::Int2;
using graph::Surface;

// Up to so many weights, one pass is as quick as two.
constexpr std::size_t most_unseparated = 9;

runtime::BufferPtr send_weights(runtime::Device& device, const Weights& weights, Sample work) {
  if (work == Sample::f64) return send_table(device, weights);
  if (work == Sample::f32) return send_table(device, std::vector<float>(weights.begin(), weights.end()));
  return send_table(device, std::vector<std::int16_t>(weights.begin(), weights.end()));
}

// By how much the weights can enlarge a sample, or infinity if one of them has a fraction.
double whole_gain(const Weights& weights) {
  double gain = 0;
  for (const double weight : weights) gain += weight == std::round(weight) ? std::abs(weight) : INFINITY;
  return std::max(gain, 1.0);
}

// A processor has twice the lanes for i16, whose sums are those of floats for as long as they fit.
Sample work_type(const Image& image, double gain) {
  const bool small = image.type() == Sample::u8 && 255 * gain <= facts_of(Sample::i16).highest;
  if (small && graph::device_of(image).schedule() == Schedule::cpu) return Sample::i16;
  return graph::float_for(image.type());
}

// What store_sum() can make on the way to `to`.
Sample stored_type(Sample work, Sample to) {
  if (work == Sample::f64) return work;
  return to == Sample::u8 || to == Sample::u16 || to == Sample::i16 ? to : Sample::f32;
}

// A processor's 16 registers hold a sum and a row of samples for each.
int band_rows(Sample work, graph::Spans spans) {
  if (!spans.on_cpu()) return work == Sample::f64 ? 4 : 8;
  return 12 / static_cast<int>(std::min<std::size_t>(sample_bytes(work), 6));
}

// As convolve_strips.cl takes it. Whole weights have none.
runtime::Arguments sharpening_argument(Sample work, Sharpening sharpening) {
  const auto [amount, threshold] = sharpening;
  if (work == Sample::f64) return runtime::Arguments(std::array{amount, threshold});
  if (work == Sample::i16) return runtime::Arguments(std::array<std::int16_t, 2>{0, -1});
  return runtime::Arguments(std::array{static_cast<float>(amount), static_cast<float>(threshold)});
}

runtime::Program start_sums(const runtime::Device& device, std::string_view kernel, graph::Spans spans,
                            Sample type, Sample work) {
  runtime::Program program = graph::start_program(device, kernel, spans);
  if (!spans.on_cpu()) graph::add_byte_arithmetic(program, device);
  program.define("SAMPLE", graph::cl_type(type))
      .define("SAMPLE_BYTES", static_cast<int>(sample_bytes(type)))
      .define("WORK", graph::cl_type(work))
      .define("WORK_BYTES", static_cast<int>(sample_bytes(work)))
      .define("ROWS", band_rows(work, spans))
      .add(kernels::nearest_bytes)
      .add(kernels::weighted_sums);
  return program;
}

Image gpu_pass(std::string_view operation, const Image& image, bool across, const Weights& weights,
               double divisor) {
  const Sample work = graph::float_for(image.type());
  const runtime::Arguments taps(send_weights(graph::device_of(image), weights, work),
                                static_cast<int>(weights.size()), graph::scalar_of(work, divisor).value);
  const auto launch = [=](runtime::Device& device, std::span<const Surface> inputs, const graph::Sink& sink) {
    const Shape& shape = inputs[0].shape;
    runtime::Program program = sink.start_program(device, "convolve_pass");
    program.define("SAMPLE", graph::cl_type(shape.type))
        .define("WORK", graph::cl_type(work))
        .define("CHANNELS", shape.channels)
        .define("ACROSS", across ? 1 : 0);
    if (!across) graph::add_loader(program, "load_pixels", inputs[0], sink.spans());
    device.launch(program.add(kernels::reflect).add(kernels::convolve_pass),
                  graph::span_grid(device, sink.spans(), shape),
                  runtime::Arguments(inputs[0], graph::size_of(shape), taps, sink));
  };
  return graph::make_image(operation, with_samples(image.shape(), image.channels(), work),
                           graph::Producer{graph::spans_for(graph::device_of(image), 4), launch}, {image},
                           across ? graph::Packing::interleaved : graph::Packing::planar);
}

Image in_strips(std::string_view operation, const Image& image, const Separable& weights, Sample to) {
  const Sample work = work_type(image, whole_gain(weights.down) * whole_gain(weights.across));
  Weights both = weights.down;
  both.insert(both.end(), weights.across.begin(), weights.across.end());
  const Int2 taps{static_cast<int>(weights.across.size()), static_cast<int>(weights.down.size())};
  const Shape shape = with_samples(image.shape(), image.channels(), stored_type(work, to));
  const Sharpening sharpening = weights.sharpening.value_or(Sharpening{.threshold = -1});
  const graph::Task task = [=, divisor = weights.divisor == 1 ? 0 : weights.divisor](
                               runtime::Device& device, std::span<const Surface> inputs) {
    const graph::Spans spans = graph::spans_for(device, 1);
    const runtime::Grid grid = graph::strip_grid(device, shape);
    const int rows = band_rows(work, spans);
    const int margin = round_up(taps[0] / 2 * shape.channels, widest_span);
    // With room for the last run of spans.
    const int pitch = round_up(shape.width * shape.channels, widest_span) + 2 * margin + 4 * widest_span;
    const runtime::BufferPtr lines = device.allocate(grid.groups * rows * pitch * sample_bytes(work));
    const runtime::BufferPtr starts = device.allocate(grid.groups * (taps[1] + rows) * sizeof(std::int64_t));
    Surface target = graph::allocate(device, shape);
    device.launch(
        start_sums(device, "convolve_strips", spans, inputs[0].shape.type, work)
            .add(kernels::reflect)
            .add(kernels::mirror_ends)
            .add(kernels::fetch_ahead)
            .add(kernels::convolve_strips),
        grid,
        runtime::Arguments(inputs[0], graph::size_of(shape), shape.channels, send_weights(device, both, work),
                           taps, divisor, static_cast<int>(shape.type), sharpening_argument(work, sharpening),
                           lines, margin, pitch, starts, target));
    return target;
  };
  const bool under_one_span = shape.width * shape.channels < widest_span;
  return graph::make_image(operation, shape, task, {under_one_span ? graph::with_slack(image) : image});
}

Image in_one_pass(std::string_view operation, const Image& image, const Matrix& weights,
                  const canvas::Outside& outside, Sample to) {
  // A GPU unrolls the rows of a window up to this height.
  constexpr int most_unrolled = 15;
  const Int2 taps{static_cast<int>(weights[0].size()), static_cast<int>(weights.size())};
  Weights by_column;
  for (int column = 0; column < taps[0]; ++column) {
    for (const Weights& row : weights) by_column.push_back(row[column]);
  }
  const Sample work = work_type(image, whole_gain(by_column));
  const Shape shape = with_samples(image.shape(), image.channels(), stored_type(work, to));
  const graph::Task task = [=](runtime::Device& device, std::span<const Surface> inputs) {
    const graph::Spans spans = graph::spans_for(device, 4);
    const int rows = band_rows(work, spans);
    if (work == Sample::i16 && taps == Int2{3, 3} &&
        suits_nine_bytes(device, inputs[0].shape, outside.border)) {
      std::array<std::int16_t, 16> by_row{};
      for (std::size_t i = 0; i < by_column.size(); ++i)
        by_row.at(i % 3 * 3 + i / 3) = static_cast<std::int16_t>(by_column[i]);
      return launch_nine_bytes(device,
                               start_sums(device, "nine_bytes", spans, Sample::u8, work).define("MEDIAN", 0),
                               inputs[0], outside.border, by_row, shape.type);
    }
    canvas::Margins margins = canvas::margins_for(taps[0], taps[1]);
    margins.bottom += round_up(shape.height, rows) - shape.height;
    const Surface framed = canvas::padded(device, inputs[0], margins, outside);
    Surface target = graph::allocate(device, shape);
    const int samples = shape.width * shape.channels;
    device.launch(start_sums(device, "convolve_window", spans, framed.shape.type, work)
                      .define("HEIGHT", spans.on_cpu() || taps[1] > most_unrolled ? 0 : taps[1])
                      .add(kernels::convolve_window),
                  graph::span_grid(device, spans, {samples, divide_up(shape.height, rows)}),
                  runtime::Arguments(framed, shape.channels, send_weights(device, by_column, work), taps,
                                     static_cast<int>(shape.type), Int2{samples, shape.height}, target));
    return target;
  };
  return graph::make_image(operation, shape, task, {image});
}

// The column and row through the largest weight, if their products give all the others.
std::optional<Separable> separated(const Matrix& weights, Sample work) {
  // Weights that were multiplied out in the type of the sums differ from their factors by this share.
  const double tolerance = work == Sample::f64 ? 1e-15 : 2e-7;
  const auto magnitude = [](double weight) { return std::abs(weight); };
  const Weights& row = *std::ranges::max_element(
      weights, {}, [&](const Weights& each) { return std::abs(std::ranges::max(each, {}, magnitude)); });
  const auto column = std::ranges::max_element(row, {}, magnitude) - row.begin();
  if (row[column] == 0) return std::nullopt;
  // Whole weights then have whole factors, whose sums are exact.
  double unit = std::abs(row[column]);
  if (whole_gain(row) < std::numeric_limits<int>::max()) {
    unit = std::accumulate(row.begin(), row.end(), 0, [](int common, double weight) {
      return std::gcd(common, static_cast<int>(weight));
    });
  }
  Separable factors;
  for (const double weight : row) factors.across.push_back(weight / unit);
  for (const Weights& each : weights) {
    const double factor = factors.down.emplace_back(each[column] / factors.across[column]);
    for (std::size_t i = 0; i < each.size(); ++i) {
      if (std::abs(factor * factors.across[i] - each[i]) > tolerance * std::abs(each[i])) return std::nullopt;
    }
  }
  return factors;
}

}  // namespace

Image in_kernel_type(const Image& image) {
  if (image.type() == Sample::u8 || image.type() == Sample::u16) return image;
  return convert(image, {.to = graph::float_for(image.type())});
}

Image sharpened(const Image& image, const Image& blurred, Sharpening sharpening) {
  return graph::apply(
      "unsharp",
      {.value = "fabs(a - b) < d ? a : a + (a - b) * c", .work = blurred.type(), .result = image.type()},
      {image, blurred, sharpening.amount, sharpening.threshold});
}

Weights gaussian_weights(double sigma, int radius) {
  Weights weights;
  for (int offset = -radius; offset <= radius; ++offset)
    weights.push_back(std::exp(-0.5 * std::pow(offset / sigma, 2)));
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

Image convolve_separable(std::string_view operation, const Image& image, const Separable& weights,
                         Sample to) {
  if (graph::device_of(image).schedule() == Schedule::cpu)
    return convert(in_strips(operation, in_kernel_type(image), weights, to), {.to = to});
  const Image down = gpu_pass(operation, image, false, weights.down, 1);
  const Image sums = gpu_pass(operation, down, true, weights.across, weights.divisor);
  return weights.sharpening ? sharpened(image, sums, *weights.sharpening) : convert(sums, {.to = to});
}

Image convolve_matrix(std::string_view operation, const Image& image, const Matrix& weights,
                      const canvas::Outside& outside, Sample to) {
  const auto width = static_cast<int>(weights[0].size());
  const auto height = static_cast<int>(weights.size());
  if (weights.size() * weights[0].size() > most_unseparated) {
    if (const std::optional<Separable> factors = separated(weights, graph::float_for(image.type()))) {
      return canvas::with_border(
          image, canvas::margins_for(width, height), outside,
          [&](const Image& framed) { return convolve_separable(operation, framed, *factors, to); });
    }
  }
  return convert(in_one_pass(operation, in_kernel_type(image), weights, outside, to), {.to = to});
}

}  // namespace pixkiln::filtering
