#include <fmt/format.h>

#include <map>

#include "base/layout.hpp"
#include "ops/binary/masks.hpp"
#include "ops/filter/linear.hpp"
#include "ops/filter/median_histograms.cl.hpp"
#include "ops/filter/median_network.cl.hpp"
#include "ops/filter/median_search.cl.hpp"
#include "ops/filter/nine_bytes.hpp"
#include "ops/filter/packs.hpp"
#include "ops/filter/strips.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/filter.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

// A larger network takes long to compile.
constexpr int largest_network = 5;
// Past this, a CPU is quicker with histograms of bytes.
constexpr int largest_byte_search = 15;
// The search's time grows with the window, and a display's GPU is reset after two seconds.
constexpr int largest_median = 101;

// Writes the comparisons for the medians of a column of windows. Each row is sorted once for all the windows
// that hold it, and two neighbouring windows merge the rows that they share together. The compiler drops
// every comparison that no median needs.
class MedianNetwork {
 public:
  MedianNetwork(int side, int windows) : side_(side) {
    std::vector<Sorted> pairs;
    for (int top = 0; top < windows; top += 2) {
      // Both windows hold the `side - 1` rows after `top`.
      while (std::ssize(pairs) < (top + side) / 2) {
        const int first = 2 * static_cast<int>(pairs.size()) + 1;
        const Sorted upper = row(first);
        pairs.push_back(merge(upper, row(first + 1)));
      }
      Sorted shared;
      for (int pair = top / 2; pair < (top + side) / 2; ++pair) shared = merge(shared, pairs[pair]);
      give(top, shared, row(top));
      give(top + 1, shared, row(top + side));
    }
  }

  [[nodiscard]] std::string text() const { return "#define NETWORK " + text_ + "\n"; }

 private:
  /// The numbers of some values, from the least on.
  using Sorted = std::vector<int>;

  int define(const std::string& value) {
    text_ += fmt::format("\\\n  const Pack v{} = {}; ", values_, value);
    return values_++;
  }

  Sorted compare(int a, int b) {
    return {define(fmt::format("MIN(v{}, v{})", a, b)), define(fmt::format("MAX(v{}, v{})", a, b))};
  }

  static Sorted every_other(const Sorted& values, std::size_t first) {
    Sorted picked;
    for (std::size_t i = first; i < values.size(); i += 2) picked.push_back(values[i]);
    return picked;
  }

  // Batcher's odd-even merge.
  Sorted merge(const Sorted& a, const Sorted& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    if (a.size() == 1 && b.size() == 1) return compare(a[0], b[0]);
    const Sorted even = merge(every_other(a, 0), every_other(b, 0));
    const Sorted odd = merge(every_other(a, 1), every_other(b, 1));
    Sorted merged{even[0]};
    for (std::size_t i = 0; i < odd.size() || i + 1 < even.size(); ++i) {
      if (i < odd.size() && i + 1 < even.size()) {
        std::ranges::copy(compare(odd[i], even[i + 1]), std::back_inserter(merged));
      } else {
        merged.push_back(i < odd.size() ? odd[i] : even[i + 1]);
      }
    }
    return merged;
  }

  Sorted sort(int y, int first, int count) {
    if (count == 1) return {define(fmt::format("AT({}, {})", y, first))};
    const Sorted left = sort(y, first, count / 2);
    return merge(left, sort(y, first + count / 2, count - count / 2));
  }

  Sorted row(int y) {
    const auto [entry, is_new] = rows_.try_emplace(y);
    if (is_new) entry->second = sort(y, 0, side_);
    return entry->second;
  }

  // The k least of two sorted lists are some from the one and the rest from the other. Of all such choices,
  // theirs has the least maximum.
  void give(int y, const Sorted& shared, const Sorted& own) {
    const int rank = side_ * side_ / 2;
    int median = shared[rank];
    for (int i = 0; i < side_; ++i) {
      const int greatest = define(fmt::format("MAX(v{}, v{})", own[i], shared[rank - 1 - i]));
      median = define(fmt::format("MIN(v{}, v{})", median, greatest));
    }
    text_ += fmt::format("GIVE({}, v{}) ", y, median);
  }

  int side_;
  int values_ = 0;
  std::map<int, Sorted> rows_;
  std::string text_;
};

graph::Surface launch_median(runtime::Device& device, const graph::Surface& image, int side,
                             const canvas::Outside& outside) {
  const Shape& shape = image.shape;
  if (side == 3 && filtering::suits_nine_bytes(device, shape, outside.border)) {
    return filtering::launch_nine_bytes(
        device, filtering::start_pack_program(device, "nine_bytes", shape.type).define("MEDIAN", 1), image,
        outside.border, {1, 1, 1, 1, 1, 1, 1, 1, 1}, shape.type);
  }
  const bool on_cpu = device.schedule() == Schedule::cpu;
  // A GPU has the registers for more windows that share their rows.
  const int rows = side > largest_network ? 1 : on_cpu ? 4 : 8;
  canvas::Margins margins = canvas::margins_for(side, side);
  margins.bottom += round_up(shape.height, rows) - shape.height;
  const graph::Surface framed = canvas::padded(device, image, margins, outside);

  graph::Surface target = filtering::allocate_packs(device, shape);
  const int samples = shape.width * shape.channels;
  runtime::Arguments arguments(framed, shape.channels, side, graph::Int2{samples, shape.height}, target);

  if (on_cpu && shape.type == Sample::u8 && side > largest_byte_search) {
    constexpr std::size_t histogram_bytes = std::size_t{17} * 16;
    const runtime::Grid grid = filtering::strips_with_run_up(device, shape, side);
    device.launch(graph::start_program(device, "median_histograms", graph::spans_for(device, 1))
                      .add(kernels::median_histograms),
                  grid, arguments.add(device.allocate(grid.groups * histogram_bytes * framed.shape.width)));
    return target;
  }
  runtime::Program program =
      filtering::start_pack_program(device, rows > 1 ? "median_network" : "median_search", shape.type);
  if (rows > 1) {
    program.define("ROWS", rows)
        .define("CHANNELS", on_cpu ? "channels" : std::to_string(shape.channels))
        .generate(fmt::format("network {}", side), [=] { return MedianNetwork(side, rows).text(); })
        .add(kernels::median_network);
  } else {
    program.add(kernels::median_search);
  }
  device.launch(program, filtering::pack_grid(device, {samples, divide_up(shape.height, rows)}), arguments);
  return target;
}

}  // namespace

PIXKILN_OPERATION(median, MedianOptions) {
  declare.help("The middle value of a square window. It is exact, as in OpenCV and SciPy.");
  declare.input("image", any_type);
  declare.number("size", &MedianOptions::size, "The window's side, which is odd", 1, largest_median);
  canvas::declare_border(declare);
  declare.reach([](const MedianOptions& options) {
    return canvas::reach_with(options.border, options.size / 2, options.size / 2);
  });
  declare.example("size=5");
  declare.variant("size=3");
  declare.variant("size=7");
  declare.variant("size=21");
  declare.calls(median);
}

Image median(const Image& image, const MedianOptions& options) {
  const canvas::Outside outside = canvas::check_with_border(median_declaration(), image, options);
  if (options.size % 2 == 0)
    throw ArgumentError(fmt::format("median: size is {}, and must be odd", options.size));
  if (options.size == 1) return image;
  const graph::Task task = [outside, side = options.size](runtime::Device& device,
                                                          std::span<const graph::Surface> inputs) {
    return launch_median(device, inputs[0], side, outside);
  };
  return binary::through_bytes(image, [&](const Image& numbers) {
    const Image samples = filtering::in_kernel_type(numbers);
    return convert(graph::make_image("median", samples.shape(), task, {samples}), {.to = numbers.type()});
  });
}

}  // namespace pixkiln
