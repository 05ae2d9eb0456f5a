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
graph::Declaration<Options> with_connectivity(graph::Declaration<Options> declaration) {
  return declaration.choice("connectivity", &Options::connectivity,
                            "With 8, pixels that meet at a corner connect", {"4", "8"});
}

const auto& filtering() {
  static const auto declared =
      with_connectivity(graph::Declaration<SizeFilter>(
                            "filter_components", "Of bits: remove components by size.", filter_components)
                            .number("min_area", &SizeFilter::min_area, "The fewest pixels that stay", 0)
                            .number("max_area", &SizeFilter::max_area, "The most pixels that stay", 0));
  return declared;
}

const auto& labelling() {
  static const auto declared = with_connectivity(graph::Declaration<ComponentOptions>(
      "label", "Of bits: i32 with the number of each pixel's component, and 0 for paper.", label));
  return declared;
}

// The host's half of describe_components.cl.
class ComponentTable {
 public:
  ComponentTable(std::string_view operation, const Image& image, const ComponentOptions& options)
      : device_(image.node()->device) {
    graph::require_type(operation, image, {Sample::bit});
    labelling().check(options);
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

Image seed_fill(const Image& seeds, const Image& mask, const ComponentOptions& options) {
  graph::require_type("seed_fill", mask, {Sample::bit});
  if (seeds.shape() != mask.shape()) {
    throw ArgumentError(fmt::format("seed_fill: the seeds and the mask must be alike, and are {} and {}",
                                    to_string(seeds.shape()), to_string(mask.shape())));
  }
  return binary::pick_components(seeds, mask, {.connectivity = options.connectivity});
}

Operation filter_components_operation() {
  return filtering().operation();
}

Image filter_components(const Image& image, const SizeFilter& filter) {
  graph::require_type("filter_components", image, {Sample::bit});
  filtering().check(filter);
  return binary::pick_components(image, image, filter);
}

std::vector<Component> components(const Image& image, const ComponentOptions& options) {
  return ComponentTable("components", image, options).list();
}

Operation label_operation() {
  return labelling().operation();
}

Image label(const Image& image, const ComponentOptions& options) {
  return graph::from_surface(image.node()->device, ComponentTable("label", image, options).paint(),
                             image.metadata());
}

}  // namespace pixkiln
