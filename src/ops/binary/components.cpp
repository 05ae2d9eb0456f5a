#include <fmt/format.h>

#include <numeric>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "ops/binary/describe_components.cl.hpp"
#include "ops/binary/forest.hpp"
#include "pixkiln/error.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {
namespace {

template <typename Options>
void connectivity_option(graph::Declaration<Options>& declare) {
  declare.choice("connectivity", &Options::connectivity, "With 8, pixels that meet at a corner connect",
                 {"4", "8"});
}

// The host's half of describe_components.cl.
class ComponentTable {
 public:
  ComponentTable(const Image& image, const ComponentOptions& options) : device_(image.node()->device) {
    forest_ =
        binary::grow_forest(*device_, graph::evaluate(graph::in_whole_words(image)), options.connectivity);
    const auto count = static_cast<std::size_t>(fetch<int>(Stage::number, 1)[0]);
    if (count == 0) return;
    rows_ = fetch<Row>(Stage::measure, count);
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
        graph::allocate_zeroed(*device_, with_samples(forest_.image.shape, 1, Sample::i32));
    if (order_.empty()) return labels;
    std::vector<int> numbers(order_.size());
    for (int place = 0; place < std::ssize(order_); ++place) numbers[order_[place]] = place + 1;
    launch(Stage::paint, runtime::copy_to_device(*device_, std::as_bytes(std::span(numbers))), labels);
    return labels;
  }

 private:
  enum class Stage { number, measure, paint };

  struct Row {
    int root, area, from_right, from_bottom, right, bottom;
  };

  void launch(Stage stage, const runtime::BufferPtr& table, const graph::Surface& labels) const {
    binary::launch_on_words(*device_, forest_, "describe_components", kernels::describe_components,
                            runtime::Arguments(stage, forest_.image, graph::size_of(forest_.image.shape),
                                               forest_.parents, forest_.notes, table, labels));
  }

  template <typename T>
  [[nodiscard]] std::vector<T> fetch(Stage stage, std::size_t count) const {
    const std::size_t bytes = count * sizeof(T);
    const runtime::BufferPtr table = device_->allocate(bytes);
    device_->zero(table, bytes);
    launch(stage, table, {table, {}});
    const runtime::Receiver receiver(device_, table, 0, bytes);
    const auto* values = reinterpret_cast<const T*>(receiver.host());
    return {values, values + count};
  }

  runtime::DevicePtr device_;
  binary::Forest forest_;
  std::vector<Row> rows_;
  /// Of the rows, by their components' first pixels.
  std::vector<int> order_;
};

}  // namespace

PIXKILN_OPERATION(seed_fill, ComponentOptions) {
  declare.help("Of bits: keep the components that hold a seed.");
  declare.input("image", {Sample::bit});
  declare.input("seeds", {Sample::bit}, "Bits of the same size");
  connectivity_option(declare);
  declare.example("connectivity=4");
  declare.calls([](const Image& mask, const Image& seeds, const ComponentOptions& options) {
    return seed_fill(seeds, mask, options);
  });
}

Image seed_fill(const Image& seeds, const Image& mask, const ComponentOptions& options) {
  seed_fill_declaration().check(mask, seeds, options);
  if (seeds.shape() != mask.shape()) {
    throw ArgumentError(fmt::format("seed_fill: the seeds and the mask must be alike, and are {} and {}; {}",
                                    to_string(seeds.shape()), to_string(mask.shape()),
                                    advice::for_unlike(seeds.shape(), mask.shape())));
  }
  return binary::pick_components(seeds, mask, {.connectivity = options.connectivity});
}

PIXKILN_OPERATION(filter_components, SizeFilter) {
  declare.help("Of bits: remove components by size.");
  declare.input("image", {Sample::bit});
  declare.number("min_area", &SizeFilter::min_area, "The fewest pixels that stay", 0);
  declare.number("max_area", &SizeFilter::max_area, "The most pixels that stay", 0);
  connectivity_option(declare);
  declare.example("min_area=4");
  declare.calls(filter_components);
}

Image filter_components(const Image& image, const SizeFilter& filter) {
  filter_components_declaration().check(image, filter);
  return binary::pick_components(image, image, filter);
}

PIXKILN_OPERATION(label, ComponentOptions) {
  declare.help("Of bits: i32 with the number of each pixel's component, and 0 for paper.");
  declare.input("image", {Sample::bit});
  connectivity_option(declare);
  declare.example("connectivity=4");
  declare.calls(label);
}

Image label(const Image& image, const ComponentOptions& options) {
  label_declaration().check(image, options);
  return graph::from_surface(image.node()->device, ComponentTable(image, options).paint(), image.metadata());
}

std::vector<Component> components(const Image& image, const ComponentOptions& options) {
  graph::require_type("components", image, {Sample::bit});
  label_declaration().check(options);
  return ComponentTable(image, options).list();
}

}  // namespace pixkiln
