#include "ops/threshold/counts.hpp"

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "ops/threshold/deep_histogram.cl.hpp"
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
  const Download download(image.type() == Sample::u16 ? deep_histogram(image) : histogram(image));
  const PixelView rows = download.pixels();
  std::vector counts(image.channels(), Counts(rows.shape.width));
  for (int row = 0; row < rows.shape.height; ++row) {
    Counts& sums = counts[row % image.channels()];
    std::transform(sums.begin(), sums.end(), rows.row<std::int32_t>(row), sums.begin(), std::plus());
  }
  return counts;
}

}  // namespace pixkiln::thresholding
