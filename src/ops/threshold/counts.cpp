#include "ops/threshold/counts.hpp"

#include <cmath>

#include "base/layout.hpp"
#include "graph/elementwise.hpp"
#include "ops/threshold/deep_histogram.cl.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln::thresholding {
namespace {

constexpr int deep_values = 1 << 16;

// Copies of the tables keep a GPU's groups from waiting for each other, and each takes 256 KiB a channel to
// download.
constexpr std::size_t most_gpu_copies = 8;

// Like histogram(), but with several rows for each channel, which add up to its counts.
Image deep_histogram(const Image& image) {
  runtime::Device& device = graph::device_of(image);
  const graph::Spans spans{device.schedule(), 1};
  runtime::Grid grid = graph::resident_grid(device, spans, image.shape());
  if (spans.on_cpu()) grid.groups = std::min<std::size_t>(grid.groups, device.choice().device.compute_units);
  const auto copies = static_cast<int>(spans.on_cpu() ? grid.groups : std::min(grid.groups, most_gpu_copies));
  const Shape shape{deep_values, copies * image.channels(), 1, Sample::i32};

  const graph::Task count = [=](runtime::Device& on, std::span<const graph::Surface> inputs) {
    const graph::Surface& pixels = inputs[0];
    graph::Surface counts = graph::allocate_zeroed(on, shape);
    on.launch(
        graph::start_program(on, "deep_histogram", spans).add(kernels::deep_histogram),
        {grid.groups, graph::group_size_for(on, spans)},
        runtime::Arguments(pixels, graph::size_of(pixels.shape), pixels.shape.channels, copies, counts));
    return counts;
  };
  return graph::make_image("histogram", shape, count, {image});
}

}  // namespace

std::vector<Counts> count_values(const Image& image) {
  if (const double lowest = facts_of(image.type()).lowest; lowest < 0)
    return count_values(
        convert(image, {.to = image.type() == Sample::i8 ? Sample::u8 : Sample::u16, .offset = -lowest}));
  const Download download(image.type() == Sample::u16 ? deep_histogram(image) : histogram(image));
  const PixelView rows = download.pixels();
  std::vector counts(image.channels(), Counts(rows.shape.width));
  for (int row = 0; row < rows.shape.height; ++row) {
    Counts& sums = counts[row % image.channels()];
    std::transform(sums.begin(), sums.end(), rows.row<std::int32_t>(row), sums.begin(), std::plus());
  }
  return counts;
}

Range finite_range(const Image& image) {
  const auto range_of = [](const Image& numbers) {
    Range range{NAN, NAN};
    for (const double least : min(numbers)) range.low = std::fmin(range.low, least);
    for (const double greatest : max(numbers)) range.high = std::fmax(range.high, greatest);
    return range;
  };
  Range range = range_of(image);
  if (std::isinf(range.low) || std::isinf(range.high))
    range = range_of(select(abs(image) < INFINITY, image, NAN));
  if (std::isnan(range.low)) return {};
  return range.low < range.high ? range : Range{range.low - 0.5, range.high + 0.5};
}

std::vector<Counts> count_in_bins(const Image& image, Range range, int bins) {
  // One more bin takes all that is left out.
  const graph::Formula bin{.value = "(a >= b) & (a <= c) ? MIN(floor((a - b) * d), e - (WORK)1) : e",
                           .work = graph::float_for(image.type()),
                           .result = Sample::u16};
  std::vector<Counts> counts = count_values(graph::apply(
      "histogram", bin, {image, range.low, range.high, bins / (range.high - range.low), 1.0 * bins}));
  for (Counts& channel : counts) channel.resize(bins);
  return counts;
}

}  // namespace pixkiln::thresholding
