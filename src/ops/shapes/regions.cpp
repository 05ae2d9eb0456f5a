// The device finds the components and sums each run of their pixels. The host adds those up, in doubles.
#include <fmt/format.h>

#include <map>

#include "base/layout.hpp"
#include "graph/signature.hpp"
#include "ops/binary/forest.hpp"
#include "ops/binary/masks.hpp"
#include "ops/binary/segments.cl.hpp"
#include "ops/binary/words.hpp"
#include "ops/filter/linear.hpp"
#include "ops/shapes/list_segments.cl.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

// As in list_segments.cl.
struct Segment {
  int root, x, y, length;
};

struct Segments {
  std::vector<Segment> list;
  /// For each, one for each channel.
  std::vector<double> sums;
};

Segments list_segments(runtime::Device& device, const binary::Forest& forest, const graph::Surface& values,
                       int channels) {
  const Sample type = channels > 0 ? values.shape.type : Sample::u8;
  const Sample sum = type == Sample::f64 ? type : Sample::f32;
  const graph::Spans spans{device.schedule(), 1};
  runtime::Program program = graph::start_program(device, "list_segments", spans);
  program.define("SAMPLE", graph::cl_type(type))
      .define("SUM", graph::cl_type(sum))
      .define("TOTAL", is_float(type) ? "SUM" : "int")
      .add(kernels::segments)
      .add(kernels::list_segments);
  const auto launch = [&](int room, const runtime::BufferPtr& list, const runtime::BufferPtr& sums) {
    const runtime::BufferPtr count = device.allocate(sizeof(int));
    device.zero(count, sizeof(int));
    device.launch(program, graph::span_grid(device, spans, binary::in_words(forest.image.shape)),
                  runtime::Arguments(forest.image, graph::size_of(forest.image.shape), forest.parents, values,
                                     channels, room, count, list, sums));
    return count;
  };
  const int room = runtime::fetch<int>(device, launch(0, forest.notes, forest.notes), 1)[0];
  if (room == 0) return {};
  const std::size_t sum_count = static_cast<std::size_t>(room) * std::max(channels, 1);
  const runtime::BufferPtr list = device.allocate(room * sizeof(Segment));
  const runtime::BufferPtr sums = device.allocate(sum_count * sample_bytes(sum));
  launch(room, list, sums);
  Segments found{runtime::fetch<Segment>(device, list, room), {}};
  if (channels > 0 && sum == Sample::f64) found.sums = runtime::fetch<double>(device, sums, sum_count);
  if (channels > 0 && sum == Sample::f32)
    std::ranges::copy(runtime::fetch<float>(device, sums, sum_count), std::back_inserter(found.sums));
  return found;
}

std::vector<Region> add_up(const Segments& segments, int channels) {
  // A root is the first segment of its component, so this is the order of label().
  std::map<int, Region> by_root;
  for (std::size_t i = 0; i < segments.list.size(); ++i) {
    const auto [root, x, y, length] = segments.list[i];
    Region& region = by_root[root];
    region.box = region.area == 0 ? Rect{x, y, length, 1} : enclose(region.box, {x, y, length, 1});
    region.area += length;
    region.centroid_x += length * (x + (length - 1) / 2.0);
    region.centroid_y += 1.0 * length * y;
    region.mean.resize(channels);
    for (int c = 0; c < channels; ++c) region.mean[c] += segments.sums[i * channels + c];
  }
  std::vector<Region> all;
  all.reserve(by_root.size());
  for (auto& [root, region] : by_root) {
    region.centroid_x /= region.area;
    region.centroid_y /= region.area;
    for (double& mean : region.mean) mean /= region.area;
    all.push_back(std::move(region));
  }
  return all;
}

// The values are the last of the images.
std::vector<Region> measure_regions(const std::vector<Image>& images, int channels,
                                    const ComponentOptions& options) {
  const Segments segments =
      graph::measure(images, [&](runtime::Device& device, std::span<const graph::Surface> inputs) {
        return list_segments(device, binary::grow_forest(device, inputs[0], options.connectivity),
                             inputs.back(), channels);
      });
  return add_up(segments, channels);
}

}  // namespace

std::vector<Region> regions(const Image& mask, const ComponentOptions& options) {
  return measure_regions({graph::in_whole_words(binary::as_bits("regions", mask))}, 0, options);
}

std::vector<Region> regions(const Image& mask, const Image& image, const ComponentOptions& options) {
  graph::require_device("regions", graph::device_of(mask), {image});
  if (graph::size_of(mask.shape()) != graph::size_of(image.shape())) {
    throw ArgumentError(fmt::format("regions: the mask is {}, and the image {}; {}", to_string(mask.shape()),
                                    to_string(image.shape()),
                                    advice::for_unlike(mask.shape(), image.shape())));
  }
  return measure_regions(
      {graph::in_whole_words(binary::as_bits("regions", mask)), filtering::in_kernel_type(image)},
      image.channels(), options);
}

}  // namespace pixkiln
