#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "graph/pixel_access.hpp"
#include "ops/threshold/counts.hpp"
#include "ops/threshold/histogram.cl.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln {
namespace {

Shape counts_shape(int channels) {
  return {256, channels, 1, Sample::i32};
}

int tables_per_channel(const runtime::Device& device, int channels) {
  if (device.schedule() == Schedule::cpu) return channels == 1 ? 8 : 4;
  // Some drivers keep a little local memory for themselves.
  const std::size_t room = std::min<std::size_t>(device.limits().local_bytes - 1024, 32768);
  return static_cast<int>(std::bit_floor(room / (sizeof(std::uint32_t) * 256 * channels)));
}

graph::Surface count(runtime::Device& device, std::span<const graph::Surface> inputs) {
  const graph::Surface& image = inputs[0];
  const graph::Spans spans = graph::spans_for(device, widest_span);
  runtime::Program program = graph::start_program(device, "histogram", spans);
  program.define("CHANNELS", image.shape.channels)
      .define("TABLES", tables_per_channel(device, image.shape.channels));
  if (!spans.on_cpu()) graph::add_loader(program, "load_pixels", image, spans);

  const runtime::Grid grid = graph::resident_grid(device, spans, image.shape);
  graph::Surface counts = graph::allocate_zeroed(device, counts_shape(image.shape.channels));
  device.launch(program.add(kernels::histogram), grid,
                runtime::Arguments(image, graph::size_of(image.shape), counts.buffer));
  return counts;
}

void check_range(thresholding::Range range) {
  if (range.low < range.high) return;
  throw ArgumentError(
      fmt::format("histogram: low is {}, and must be below high, which is {}", range.low, range.high));
}

thresholding::Range range_within(thresholding::Range usual, const HistogramOptions& options) {
  const thresholding::Range range{options.low.value_or(usual.low), options.high.value_or(usual.high)};
  check_range(range);
  return range;
}

thresholding::Range range_of_type(Sample type, const HistogramOptions& options) {
  return range_within({facts_of(type).lowest, facts_of(type).highest + 1}, options);
}

// Types of up to 16 bits are counted value by value, so each lands exactly in its bin.
std::vector<thresholding::Counts> gather_values(const Image& image, thresholding::Range range, int bins) {
  std::vector<thresholding::Counts> gathered;
  for (const thresholding::Counts& counts : thresholding::count_values(image)) {
    thresholding::Counts& sums = gathered.emplace_back(bins);
    double value = facts_of(image.type()).lowest;
    for (const std::int32_t count : counts) {
      if (value >= range.low && value <= range.high)
        sums[std::min(static_cast<int>((value - range.low) * bins / (range.high - range.low)), bins - 1)] +=
            count;
      ++value;
    }
  }
  return gathered;
}

Image count_on_host(const Image& image, const HistogramOptions& options, int bins) {
  std::vector<thresholding::Counts> counts;
  if (sample_bytes(image.type()) <= 2) {
    counts = gather_values(image, range_of_type(image.type(), options), bins);
  } else {
    const bool is_given = options.low && options.high;
    counts = thresholding::count_in_bins(
        image, range_within(is_given ? thresholding::Range{} : thresholding::finite_range(image), options),
        bins);
  }
  HostImage rows(Shape{bins, image.channels(), 1, Sample::i32});
  for (int c = 0; c < image.channels(); ++c) std::ranges::copy(counts[c], rows.row<std::int32_t>(c));
  return upload(std::move(rows), image.context());
}

}  // namespace

PIXKILN_OPERATION(histogram, HistogramOptions) {
  declare.help("Count the values: i32 with a column for each bin, and a row for each channel.");
  declare.input("image", any_number);
  declare.number("bins", &HistogramOptions::bins,
                 "0 is one for each value of 8 or 16 bits, and otherwise 256", 0,
                 thresholding::most_bins + 1);
  declare.number(
      "low", &HistogramOptions::low,
      "Where the first bin starts. By default the lowest value of 8 or 16 bits, or else of the image");
  declare.number("high", &HistogramOptions::high, "Where the last ends. It counts, and nothing outside does");
  declare.example("");
  declare.calls(histogram_with);
}

Image histogram(const Image& image) {
  return histogram_with(image, {});
}

Image histogram_with(const Image& image, const HistogramOptions& options) {
  histogram_declaration().check(image, options);
  if (image.type() == Sample::u8 && options.bins == 0 && !options.low && !options.high) {
    return graph::make_image("histogram", counts_shape(image.channels()), graph::Task(count), {image})
        .with_metadata({});
  }
  const std::size_t bytes = sample_bytes(image.type());
  const int bins = options.bins > 0 ? options.bins : 1 << (bytes == 2 ? 16 : 8);
  if (bytes <= 2 || (options.low && options.high)) std::ignore = range_of_type(image.type(), options);
  if (bytes > 2 && bins > thresholding::most_bins) {
    throw ArgumentError(fmt::format("histogram: bins is {}, and for {} may be {} at most", bins,
                                    name(image.type()), thresholding::most_bins));
  }
  const auto make = [=](const std::vector<Image>& inputs) { return count_on_host(inputs[0], options, bins); };
  return graph::make_later("histogram", {bins, image.channels(), 1, Sample::i32}, {image}, make)
      .with_metadata({});
}

}  // namespace pixkiln
