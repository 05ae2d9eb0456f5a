// A long run of a brick need not be read pixel by pixel. Level k of the image holds the extreme of the 4^k
// pixels from each place on, so at most four samples of one level cover a run. The levels lie below each
// other in one buffer, where a single kernel reads them all.
#include "ops/binary/stamp.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/layout.hpp"
#include "ops/binary/mask_extremes.cl.hpp"
#include "ops/filter/linear.hpp"
#include "ops/filter/packs.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::binary {
namespace {

constexpr int largest_stamp = 1001;
constexpr int level_ratio = 4;
// Making a level takes about as long as reading so many samples.
constexpr int samples_per_level = 16;

using Holds = std::function<bool(int x, int y)>;

Stamp runs_of(std::string_view operation, int width, int height, const Holds& holds) {
  if (std::max(width, height) > largest_stamp) {
    throw ArgumentError(fmt::format(
        "{0}: the brick is {1}x{2}, and may be {3}x{3} at most, except as a rectangle on bit, u8, "
        "u16 or f32",
        operation, width, height, largest_stamp));
  }
  Stamp stamp{{}, width / 2, height / 2};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (!holds(x, y)) continue;
      if (x == 0 || !holds(x - 1, y)) stamp.runs.push_back({x - width / 2, y - height / 2, 0});
      ++stamp.runs.back().length;
    }
  }
  if (stamp.runs.empty()) throw ArgumentError(fmt::format("{}: the mask is all 0", operation));
  return stamp;
}

struct Tap {
  int level, x, y;
};

// From the window's top left corner.
std::vector<Tap> taps_for(const Stamp& stamp, bool dilation, int top_level) {
  std::vector<Tap> taps;
  for (auto [x, y, length] : stamp.runs) {
    if (dilation) std::tie(x, y) = std::pair(1 - x - length, -y);
    int level = 0;
    int covers = 1;
    for (; level < top_level && covers * level_ratio <= length; ++level) covers *= level_ratio;
    for (int done = 0; done < length; done += covers)
      taps.push_back({level, stamp.columns + x + std::min(done, length - covers), stamp.rows + y});
  }
  return taps;
}

int best_top_level(const Stamp& stamp) {
  const auto cost = [&](int top) {
    return std::ssize(taps_for(stamp, false, top)) + std::ptrdiff_t{top} * samples_per_level;
  };
  int top = 0;
  while (cost(top + 1) < cost(top)) ++top;
  return top;
}

graph::Surface stamp_surface(runtime::Device& device, const graph::Surface& image, const Stamp& stamp,
                             bool dilation, double outside) {
  const Shape& shape = image.shape;
  const int top_level = best_top_level(stamp);
  const int width = shape.width + 2 * stamp.columns;
  // Rows have room for the kernel's last run of packs, so no level reaches into the next.
  constexpr int run_bytes = 256;
  const int room = width + run_bytes / static_cast<int>(pixel_bytes(shape));
  const int height = shape.height + 2 * stamp.rows;
  const graph::Surface levels = graph::allocate(device, with_size(shape, room, height * (top_level + 1)));
  const auto level = [&](int number, int columns) {
    return levels.view({0, number * height, columns, height});
  };
  canvas::pad_into(device, image, {stamp.columns, stamp.rows},
                   {Border::constant, {outside, outside, outside, outside}}, level(0, width));

  const auto launch = [&](const std::vector<Tap>& taps, const graph::Surface& target) {
    std::vector<std::int64_t> offsets(taps.size());
    std::ranges::transform(taps, offsets.begin(), [&](const Tap& tap) {
      return static_cast<std::int64_t>(levels.stride * (tap.level * height + tap.y) +
                                       pixel_bytes(shape) * tap.x);
    });
    const graph::Int2 size{target.shape.width * shape.channels, target.shape.height};
    device.launch(
        filtering::start_pack_program(device, "mask_extremes", shape.type).add(kernels::mask_extremes),
        filtering::pack_grid(device, size),
        runtime::Arguments(levels, filtering::send_table(device, offsets), static_cast<int>(taps.size()),
                           dilation ? 1 : 0, size, target));
  };
  for (int below = 0, covers = 1; below < top_level; ++below, covers *= level_ratio) {
    std::vector<Tap> taps(level_ratio);
    for (int i = 0; i < level_ratio; ++i) taps[i] = {below, i * covers, 0};
    launch(taps, level(below + 1, width + 1 - covers * level_ratio));
  }
  graph::Surface target = filtering::allocate_packs(device, shape);
  launch(taps_for(stamp, dilation, top_level), target);
  return target;
}

}  // namespace

bool is_rectangle(const Brick& brick) {
  return brick.shape == BrickShape::rectangle && brick.radius == 0 && brick.mask.empty();
}

Stamp stamp_of(std::string_view operation, const Brick& brick) {
  if ((brick.shape != BrickShape::rectangle ? 1 : 0) + (brick.radius > 0 ? 1 : 0) +
          (brick.mask.empty() ? 0 : 1) >
      1)
    throw ArgumentError(fmt::format("{}: give only one of a shape, a radius and a mask", operation));
  if (!brick.mask.empty()) {
    return runs_of(operation, static_cast<int>(brick.mask[0].size()), static_cast<int>(brick.mask.size()),
                   [&](int x, int y) { return brick.mask[y][x] != 0; });
  }
  if (brick.radius > 0) {
    const auto reach = static_cast<int>(brick.radius);
    return runs_of(operation, 2 * reach + 1, 2 * reach + 1, [&](int x, int y) {
      return (x - reach) * (x - reach) + (y - reach) * (y - reach) <= brick.radius * brick.radius;
    });
  }
  const Point origin{brick.width / 2, brick.height / 2};
  return runs_of(operation, brick.width, brick.height, [&](int x, int y) {
    if (brick.shape == BrickShape::rectangle) return true;
    if (brick.shape == BrickShape::cross) return x == origin.x || y == origin.y;
    const double down = origin.y == 0 ? 1 : 1.0 * (y - origin.y) / origin.y;
    return std::abs(x - origin.x) <= std::nearbyint(origin.x * std::sqrt(1 - down * down));
  });
}

Image apply_stamp(std::string_view operation, const Image& image, const Stamp& stamp, bool dilation,
                  bool on_zeros) {
  const SampleType& type = facts_of(image.type());
  double outside = dilation ? type.lowest : type.highest;
  if (is_float(image.type())) outside = dilation ? -INFINITY : INFINITY;
  if (on_zeros) outside = 0;
  const graph::Task task = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    return stamp_surface(device, inputs[0], stamp, dilation, outside);
  };
  return graph::make_image(operation, image.shape(), task, {image});
}

}  // namespace pixkiln::binary
