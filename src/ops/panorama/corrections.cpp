// Multi-band blending (Burt and Adelson) of each layer's gap: how far it lies from the mean of the layers
// that meet at a seam. A gap is measured beside seams only, and spread from there through the pyramid. So
// something that a seam goes round leaves no ghost, and transparent pixels count for nothing.
#include "ops/panorama/corrections.hpp"

#include <cmath>
#include <optional>

#include "graph/schedule.hpp"
#include "ops/panorama/add_band.cl.hpp"
#include "ops/panorama/close_gaps.cl.hpp"
#include "ops/panorama/reduce_gaps.cl.hpp"
#include "ops/panorama/sum_bands.cl.hpp"
#include "ops/panorama/windows.cl.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::panorama {
namespace {

using Float2 = std::array<float, 2>;
using Float4 = std::array<float, 4>;

std::array<int, 8> window_argument(const Window& window) {
  const auto& [area, period] = window;
  return {area.x, area.y, area.width, area.height, period.x, period.y};
}

template <typename T>
DeviceGrid send_grid(runtime::Device& device, const Grid<T>& grid) {
  return {runtime::copy_to_device(device, std::as_bytes(std::span(grid.values))), grid.window};
}

// The next level's cells for each of this one's.
Float2 shrink_of(const Window& window) {
  const auto along = [](int period) {
    return period == 0 ? 0.5F : static_cast<float>(divide_up(period, 2)) / static_cast<float>(period);
  };
  return {along(window.period.x), along(window.period.y)};
}

// All of the next level that the filter reaches from this window.
Window coarser_window(const Window& window) {
  const auto& [area, period] = window;
  const auto [across, down] = shrink_of(window);
  const auto scale = [](int place, double by) { return static_cast<int>(std::floor(place * by)); };
  const Point from{scale(area.x, across), scale(area.y, down)};
  const Point to{scale(area.x + area.width, across) + 1, scale(area.y + area.height, down) + 1};
  return Window{{from.x, from.y, to.x - from.x, to.y - from.y},
                {divide_up(period.x, 2), divide_up(period.y, 2)}}
      .grown(2);
}

// The owners of a cell and of the eight around it, each once.
class NearbyOwners {
 public:
  NearbyOwners(const Owners& owners, int x, int y) {
    for (int v = y - 1; v <= y + 1; ++v) {
      for (int u = x - 1; u <= x + 1; ++u) {
        if (const int owner = owners(u, v); owner != nobody && !has(owner)) found_[count_++] = owner;
      }
    }
  }
  [[nodiscard]] std::span<const int> all() const { return {found_.data(), count_}; }
  [[nodiscard]] bool has(int layer) const { return std::ranges::count(all(), layer) > 0; }

 private:
  std::array<int, 9> found_{};
  std::size_t count_ = 0;
};

// With a weight of 1, or of 0 if no other layer nearby can be compared in this cell.
Float4 gap_at(std::span<const Survey> layers, int layer, const NearbyOwners& nearby, int x, int y) {
  const Cell& own = layers[layer](x, y);
  Colour sum{};
  float count = 0;
  for (const int neighbour : nearby.all()) {
    const Cell& other = layers[neighbour](x, y);
    if (own.cover != Cover::whole || other.cover != Cover::whole) continue;
    for (int c = 0; c < 3; ++c) sum[c] += own.colour[c] - other.colour[c];
    ++count;
  }
  return count < 2 ? Float4{} : Float4{sum[0] / count, sum[1] / count, sum[2] / count, 1};
}

// The finest level of a layer.
struct SeamMarks {
  SeamMarks(std::span<const Survey> layers, const Owners& owners, int layer)
      : gaps(layers[layer].window), shares(gaps.window), field(Window{gaps.window.area}.grown(1)) {
    gaps.window.share_each([&](int x, int y, std::size_t at) {
      if (owners(x, y) == layer) shares.values[at] = 1;
    });
    field.window.share_each([&](int x, int y, std::size_t at) {
      const int owner = owners(x, y);
      field.values[at][3] = owner == layer ? 1 : 0;
      float own_around = 0;
      for (int v = y - 1; v <= y + 1; ++v) own_around += shares(x - 1, v) + shares(x, v) + shares(x + 1, v);
      if (own_around == 0 || own_around == 9) return;
      // It stays opaque under a later layer that fades in, or a third would show through.
      if (owner > layer) field.values[at][3] = 1;
      if (Window{gaps.window.area}.index(x, y) >= 0)
        gaps.at(x, y) = gap_at(layers, layer, NearbyOwners(owners, x, y), x, y);
    });
  }

  Grid<Float4> gaps;
  Grid<float> shares;
  Grid<Float4> field;
};

// The canvas from half the grid's size down. At full size a cell has one owner, and nothing is weighed.
class GapPyramid {
 public:
  GapPyramid(runtime::Device& device, Window canvas, int levels) : device_(device), grid_(canvas) {
    for (int level = 0; level < levels; ++level) {
      canvas = coarser_window(canvas);
      sums_.push_back({device.allocate(canvas.size() * sizeof(Float4)), canvas});
      device.zero(sums_.back().cells, canvas.size() * sizeof(Float4));
    }
  }

  // Returns the layer's own gap at half size.
  DeviceGrid add(const SeamMarks& marks) {
    std::vector<DeviceGrid> gaps{send_grid(device_, marks.gaps)};
    std::vector<runtime::BufferPtr> shares{send_grid(device_, marks.shares).cells};
    for (std::size_t level = 0; level < sums_.size(); ++level) {
      const Window finer = gaps[level].window;
      const Window window = coarser_window(finer);
      const Float2 shrink = shrink_of(finer);
      gaps.push_back({device_.allocate(window.size() * sizeof(Float4)), window});
      shares.push_back(device_.allocate(window.size() * sizeof(float)));
      launch("reduce_gaps", kernels::reduce_gaps, window, gaps[level].cells, shares[level],
             window_argument(finer), shrink, Float2{1 / shrink[0], 1 / shrink[1]}, window_argument(window),
             gaps.back().cells, shares.back());
    }
    for (std::size_t level = sums_.size(); level > 0; --level) {
      const DeviceGrid& own = gaps[level];
      // A seam is a line, so its weight halves with each level. This is a sixteenth of that.
      const float least_weight = std::ldexp(1.0F, -static_cast<int>(level) - 4);
      launch("add_band", kernels::add_band, own.window, own.cells, shares[level], window_argument(own.window),
             least_weight, above(gaps, level), shrink_of(own.window), sums_[level - 1]);
    }
    return gaps[1];
  }

  void collapse() {
    for (std::size_t level = sums_.size(); level-- > 0;) {
      launch("sum_bands", kernels::sum_bands, sums_[level].window, sums_[level], above(sums_, level),
             shrink_of(sums_[level].window));
    }
  }

  void close(const DeviceGrid& own, bool logarithmic, const DeviceGrid& field) {
    launch("close_gaps", kernels::close_gaps, field.window, own, sums_[0], shrink_of(grid_),
           logarithmic ? 1 : 0, field);
  }

 private:
  // Above the top lies an empty window, which reads as zeros.
  static DeviceGrid above(const std::vector<DeviceGrid>& levels, std::size_t level) {
    return level + 1 < levels.size() ? levels[level + 1] : DeviceGrid{levels[level].cells, {}};
  }

  template <typename... Values>
  void launch(std::string_view name, const std::string_view& text, const Window& over,
              const Values&... values) {
    const graph::Spans spans{device_.schedule(), 1};
    // These kernels work on the grid's windows, which are no images, so the graph does not launch them.
    runtime::in_fitting_groups([&] {
      device_.launch(graph::start_program(device_, name, spans).add(kernels::windows).add(text),
                     graph::span_grid(device_, spans, {over.area.width, over.area.height}),
                     runtime::Arguments(values...));
    });
  }

  runtime::Device& device_;
  Window grid_;
  std::vector<DeviceGrid> sums_;
};

}  // namespace

void DeviceGrid::append_to(runtime::Arguments& arguments) const {
  arguments.add(cells, window_argument(window));
}

std::vector<DeviceGrid> correction_fields(runtime::Device& device, std::span<const Survey> layers,
                                          const Owners& owners, int levels, bool logarithmic) {
  std::vector<DeviceGrid> fields;
  std::vector<DeviceGrid> own_gaps;
  GapPyramid pyramid(device, owners.window, levels);
  // A layer for each core at a time, since much of the work is to get fresh memory.
  const std::size_t cores = core_count();
  for (std::size_t first = 0; first < layers.size(); first += cores) {
    std::vector<std::optional<SeamMarks>> batch(std::min(cores, layers.size() - first));
    share_out(batch.size(),
              [&](std::size_t i) { batch[i].emplace(layers, owners, static_cast<int>(first + i)); });
    for (const std::optional<SeamMarks>& marks : batch) {
      fields.push_back(send_grid(device, marks.value().field));
      if (layers.size() > 1) own_gaps.push_back(pyramid.add(marks.value()));
    }
  }
  if (own_gaps.empty()) return fields;
  pyramid.collapse();
  for (std::size_t i = 0; i < layers.size(); ++i) pyramid.close(own_gaps[i], logarithmic, fields[i]);
  return fields;
}

}  // namespace pixkiln::panorama
