#include <fmt/format.h>

#include <numeric>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "ops/binary/forest.hpp"
#include "ops/binary/masks.hpp"
#include "ops/binary/measure_components.cl.hpp"
#include "ops/binary/number_components.cl.hpp"
#include "ops/binary/paint_components.cl.hpp"
#include "pixkiln/error.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {
namespace {

template <typename Options>
void connectivity_option(graph::Declaration<Options>& declare) {
  declare.choice("connectivity", &Options::connectivity, "With 8, pixels that meet at a corner connect",
                 {"4", "8"});
}

// The box and area of each component, and their order.
class ComponentTable {
 public:
  ComponentTable(runtime::Device& device, const graph::Surface& image, const ComponentOptions& options)
      : device_(device), forest_(binary::grow_forest(device, image, options.connectivity)) {
    const auto count =
        static_cast<std::size_t>(fill<int>("number_components", kernels::number_components, 1)[0]);
    if (count == 0) return;
    rows_ = fill<Row>("measure_components", kernels::measure_components, count);
    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](int row) { return rows_[row].root; });
  }

  [[nodiscard]] std::vector<Component> list() const {
    const Shape& shape = forest_.image.shape;
    std::vector<Component> found(order_.size());
    std::ranges::transform(order_, found.begin(), [&](int index) {
      const Row& row = rows_[index];
      const Point corner{shape.width - row.from_right, shape.height - row.from_bottom};
      return Component{{corner.x, corner.y, row.right - corner.x, row.bottom - corner.y}, row.area};
    });
    return found;
  }

  [[nodiscard]] graph::Surface paint() const {
    graph::Surface labels =
        graph::allocate_zeroed(device_, with_samples(forest_.image.shape, 1, Sample::i32));
    if (order_.empty()) return labels;
    std::vector<int> numbers(order_.size());
    for (int place = 0; place < std::ssize(order_); ++place) numbers[order_[place]] = place + 1;
    const runtime::BufferPtr table = runtime::copy_to_device(device_, std::as_bytes(std::span(numbers)));
    binary::launch_on_words(device_, forest_, "paint_components", kernels::paint_components,
                            runtime::Arguments(forest_.notes, table, labels));
    return labels;
  }

 private:
  /// As measure_components.cl fills it.
  struct Row {
    int root, area, from_right, from_bottom, right, bottom;
  };

  /// Has a kernel fill a table that starts as zeros.
  template <typename T>
  [[nodiscard]] std::vector<T> fill(std::string_view kernel, const std::string_view& text,
                                    std::size_t count) const {
    const runtime::BufferPtr table = device_.allocate(count * sizeof(T));
    device_.zero(table, count * sizeof(T));
    binary::launch_on_words(device_, forest_, kernel, text, runtime::Arguments(forest_.notes, table));
    return runtime::fetch<T>(device_, table, count);
  }

  runtime::Device& device_;
  binary::Forest forest_;
  std::vector<Row> rows_;
  /// Of the rows, by their components' first pixels.
  std::vector<int> order_;
};

}  // namespace

PIXKILN_OPERATION(seed_fill, ComponentOptions) {
  declare.help("Of bits or a mask: keep the components that hold a seed.");
  declare.input("image", binary::mask_types);
  declare.input("seeds", binary::mask_types, "Of the same size");
  connectivity_option(declare);
  declare.example("connectivity=4", {{.type = Sample::bit}, {.type = Sample::bit}});
  declare.calls([](const Image& mask, const Image& seeds, const ComponentOptions& options) {
    return seed_fill(seeds, mask, options);
  });
}

Image seed_fill(const Image& seeds, const Image& mask, const ComponentOptions& options) {
  seed_fill_declaration().check(mask, seeds, options);
  if (graph::size_of(seeds.shape()) != graph::size_of(mask.shape())) {
    throw ArgumentError(fmt::format("seed_fill: the seeds and the mask must be alike, and are {} and {}; {}",
                                    to_string(seeds.shape()), to_string(mask.shape()),
                                    advice::for_unlike(seeds.shape(), mask.shape())));
  }
  return binary::pick_components(binary::as_bits("seed_fill", seeds), binary::as_bits("seed_fill", mask),
                                 {.connectivity = options.connectivity});
}

PIXKILN_OPERATION(filter_components, SizeFilter) {
  declare.help("Of bits or a mask: remove components by size.");
  declare.input("image", binary::mask_types);
  declare.number("min_area", &SizeFilter::min_area, "The fewest pixels that stay", 0);
  declare.number("max_area", &SizeFilter::max_area, "The most pixels that stay", 0);
  connectivity_option(declare);
  declare.example("min_area=4", {{.type = Sample::bit}});
  declare.calls(filter_components);
}

Image filter_components(const Image& image, const SizeFilter& filter) {
  filter_components_declaration().check(image, filter);
  const Image bits = binary::as_bits("filter_components", image);
  return binary::pick_components(bits, bits, filter);
}

PIXKILN_OPERATION(label, ComponentOptions) {
  declare.help("Of bits or a mask: i32 with the number of each pixel's component, and 0 for paper.");
  declare.input("image", binary::mask_types);
  connectivity_option(declare);
  declare.example("connectivity=4", {{.type = Sample::bit}});
  declare.calls(label);
}

Image label(const Image& image, const ComponentOptions& options) {
  label_declaration().check(image, options);
  const graph::Task task = [options](runtime::Device& device, std::span<const graph::Surface> inputs) {
    return ComponentTable(device, inputs[0], options).paint();
  };
  return graph::make_image("label", with_samples(image.shape(), 1, Sample::i32), task,
                           {graph::in_whole_words(binary::as_bits("label", image))});
}

std::vector<Component> components(const Image& image, const ComponentOptions& options) {
  label_declaration().check(options);
  return graph::measure({graph::in_whole_words(binary::as_bits("components", image))},
                        [&](runtime::Device& device, std::span<const graph::Surface> inputs) {
                          return ComponentTable(device, inputs[0], options).list();
                        });
}

}  // namespace pixkiln
