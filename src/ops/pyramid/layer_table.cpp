#include "ops/pyramid/layer_table.hpp"

#include <utility>

#include "base/areas.hpp"
#include "base/layout.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::pyramid {
namespace {

// It must match Entry in layers.cl.
struct LayerEntry {
  using Place = std::array<std::uint64_t, 4>;
  Place pixels, weights, coarser, coarser_weights;
  Rect area, span;
};

LayerEntry entry_of(const LayerPyramid& layer, std::size_t band) {
  const LayerLevel& own = layer[band];
  const LayerLevel& coarser = layer[std::min(band + 1, layer.size() - 1)];
  return {own.pixels.place(),
          own.weights.place(),
          coarser.pixels.place(),
          coarser.weights.place(),
          own.area,
          own.span};
}

// The part of the canvas that an image's weights can reach, in whole pixels of the coarsest level.
Rect span_around(const Rect& image, const Rect& canvas, int unit) {
  const int reach = 3 * unit;
  const int x = round_down(std::max(image.x - reach, 0), unit);
  const int y = round_down(std::max(image.y - reach, 0), unit);
  return {x, y, round_up(std::min(image.x + image.width + reach, canvas.width), unit) - x,
          round_up(std::min(image.y + image.height + reach, canvas.height), unit) - y};
}

std::vector<const LayerPyramid*> layers_in(const std::vector<const LayerPyramid*>& layers, int band,
                                           const Rect& region) {
  std::vector<const LayerPyramid*> met;
  std::ranges::copy_if(layers, std::back_inserter(met), [&](const LayerPyramid* layer) {
    return has_area(shared_area((*layer)[band].area, region));
  });
  return met;
}

}  // namespace

LayerPyramid allocate_pyramid(runtime::Device& device, const graph::Surface& image,
                              const graph::Surface& mask, Point corner, const Rect& canvas, int bands,
                              Sample weight) {
  const Rect area{corner.x, corner.y, image.shape.width, image.shape.height};
  LayerPyramid levels{{image, mask, area, span_around(area, canvas, 1 << bands)}};
  // Spans may start before a level does, and end after it.
  constexpr std::size_t margin = 256;
  std::size_t bytes = margin;
  const auto next_planes = [&](const Shape& shape) {
    const std::size_t stride = padded_stride(with_samples(shape, 1, shape.type));
    const std::size_t offset =
        std::exchange(bytes, round_up(bytes + stride * shape.height * shape.channels, margin) + margin);
    return graph::Surface{nullptr, shape, offset, stride, stride * shape.height};
  };
  for (int band = 1; band <= bands; ++band) {
    const Rect finer = levels.back().span;
    const Rect span{finer.x / 2, finer.y / 2, finer.width / 2, finer.height / 2};
    const Shape shape = with_size(image.shape, span.width, span.height);
    levels.push_back({next_planes(shape), next_planes(with_samples(shape, 1, weight)), span, span});
  }
  const runtime::BufferPtr buffer = device.allocate(bytes);
  for (LayerLevel& level : std::span(levels).subspan(1)) level.pixels.buffer = level.weights.buffer = buffer;
  return levels;
}

void LayerTable::append_batches(std::vector<LayerBatch>& batches, const Layers& layers, int band,
                                const Rect& region) const {
  auto next = layers.begin();
  do {
    const auto end = next + std::min(static_cast<std::ptrdiff_t>(slots()), layers.end() - next);
    batches.push_back({{next, end}, band, 0, region, next != layers.begin(), end == layers.end()});
    next = end;
  } while (next != layers.end());
}

// Halves the region for as long as that saves passes over it.
void LayerTable::plan_gathering(const Layers& all, int band, const Rect& region) {
  const Layers layers = layers_in(all, band, region);
  const auto cost = [&](const Rect& part) {
    constexpr double pixels_worth_a_launch = 1 << 19;
    const std::size_t passes =
        std::max<std::size_t>(divide_up(layers_in(layers, band, part).size(), slots()), 1);
    return static_cast<double>(passes) * (1.0 * part.width * part.height + pixels_worth_a_launch);
  };
  const auto [x, y, width, height] = region;
  const int left = round_down(width / 2, widest_span);
  const int upper = round_down(height / 2, 2);
  const std::array<Rect, 2> beside{{{x, y, left, height}, {x + left, y, width - left, height}}};
  const std::array<Rect, 2> stacked{{{x, y, width, upper}, {x, y + upper, width, height - upper}}};
  const auto cost_of_both = [&](const std::array<Rect, 2>& halves) {
    return cost(halves[0]) + cost(halves[1]);
  };
  const auto& halves = cost_of_both(beside) < cost_of_both(stacked) ? beside : stacked;
  if (cost_of_both(halves) >= cost(region)) return append_batches(gatherings_[band], layers, band, region);
  for (const Rect& half : halves) plan_gathering(layers, band, half);
}

LayerTable::LayerTable(runtime::Device& device, std::vector<LayerPyramid> layers,
                       const std::vector<Rect>& canvases)
    : layers_(std::move(layers)),
      // A native launch costs next to nothing.
      slots_(layers_.size() <= 8 || device.is_native() ? 8 : 16),
      gatherings_(canvases.size()) {
  Layers all;
  for (const LayerPyramid& layer : layers_) all.push_back(&layer);
  for (int band = 0; band < std::ssize(canvases); ++band) {
    if (band > 0 && !all.empty()) append_batches(reductions_, all, band - 1);
    plan_gathering(all, band, canvases[band]);
  }
  // A buffer cannot be empty.
  std::vector<LayerEntry> entries(1);
  const auto enter = [&](std::vector<LayerBatch>& batches) {
    for (LayerBatch& batch : batches) {
      batch.first_entry = static_cast<int>(entries.size());
      for (const LayerPyramid* layer : batch.layers) entries.push_back(entry_of(*layer, batch.band));
    }
  };
  enter(reductions_);
  std::ranges::for_each(gatherings_, enter);
  buffer_ = runtime::copy_to_device(device, std::as_bytes(std::span(entries)));
}

runtime::Arguments LayerTable::arguments(const LayerBatch& batch, Reading reading) const {
  runtime::Arguments list;
  // Each buffer adds a microsecond to a launch on NVIDIA's driver, so those that are not read are left out.
  const auto add_if = [&](bool read, const runtime::BufferPtr& buffer) {
    read ? list.add(buffer) : list.add(static_cast<const void*>(nullptr));
  };
  for (const LayerPyramid* layer : batch.layers) {
    add_if(batch.band == 0 && reading == Reading::all, layer->front().pixels.buffer);
    add_if(batch.band == 0, layer->front().weights.buffer);
    add_if(reading == Reading::all, layer->back().pixels.buffer);
  }
  for (std::size_t unused = 3 * batch.layers.size(); unused < 3 * slots(); ++unused) add_if(false, {});
  return list.add(buffer_, batch.first_entry);
}

}  // namespace pixkiln::pyramid
