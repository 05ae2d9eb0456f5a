#include "ops/pyramid/mosaic.hpp"

#include "base/layout.hpp"
#include "graph/pixel_access.hpp"
#include "ops/pyramid/claim.cl.hpp"
#include "ops/pyramid/correct.cl.hpp"
#include "ops/pyramid/difference.cl.hpp"
#include "ops/pyramid/levels.hpp"
#include "ops/pyramid/placed.cl.hpp"
#include "ops/pyramid/sample_coverage.cl.hpp"
#include "ops/pyramid/seams.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::pyramid {
namespace {

using graph::Int2;
using graph::size_of;

// Grid points are 2^bits pixels apart. claim.cl's sums have room for 8 bits.
int choose_grid_bits(const std::vector<Placed>& layers) {
  constexpr std::int64_t most_points = 1 << 18;
  int bits = 0;
  for (const Placed& layer : layers) {
    while (bits < 8 && std::int64_t{layer.area.width} * layer.area.height > most_points << (2 * bits)) ++bits;
  }
  return bits;
}

// The grid points of a layer, and at least one more on each side.
Rect grid_area(const Rect& area, int bits) {
  const int x = (area.x >> bits) - 1;
  const int y = (area.y >> bits) - 1;
  return {x, y, ((area.x + area.width) >> bits) + 2 - x, ((area.y + area.height) >> bits) + 2 - y};
}

// Earlier layers win ties.
std::uint32_t owner_of(std::size_t layer) {
  return static_cast<std::uint32_t>(Mosaic::most_layers - layer);
}

runtime::Program& define_pixels(runtime::Program& program, const Shape& shape) {
  return program.define("PIXEL", graph::cl_type(shape.type)).define("CHANNELS", shape.channels);
}

Grid<std::uint8_t> sample_coverage(const runtime::DevicePtr& device, const Placed& layer, int bits) {
  Grid<std::uint8_t> grid(grid_area(layer.area, bits));
  const Surface points = graph::allocate(*device, {grid.area.width, grid.area.height});
  const graph::Spans spans{device->schedule(), 1};
  runtime::Program program = graph::start_program(*device, "sample_coverage", spans);
  const Int2 first{(grid.area.x << bits) - layer.area.x, (grid.area.y << bits) - layer.area.y};
  device->launch(define_pixels(program, layer.surface.shape).add(kernels::sample_coverage),
                 graph::span_grid(*device, spans, points.shape),
                 runtime::Arguments(layer.surface, size_of(layer.surface.shape), first, bits,
                                    size_of(points.shape), points));
  copy_rows(Download(graph::from_surface(device, points)).pixels(), grid.values.data(), grid.area.width);
  return grid;
}

}  // namespace

Mosaic::Mosaic(const runtime::DevicePtr& device, std::vector<Placed> layers, const Rect& area)
    : device_(*device),
      layers_(std::move(layers)),
      pixels_{graph::allocate_zeroed(device_, with_size(layers_[0].surface.shape, area.width, area.height)),
              area},
      claims_{graph::allocate_zeroed(device_, {area.width, area.height, 1, Sample::i32}), area} {
  const int bits = choose_grid_bits(layers_);
  std::vector<Grid<std::uint8_t>> coverage;
  for (const Placed& layer : layers_) coverage.push_back(sample_coverage(device, layer, bits));
  const Seams seams = place_seams(coverage);
  half_widest_overlap_ = (seams.deepest_seam << bits) / depth_unit;

  const graph::Spans spans{device_.schedule(), 1};
  runtime::Program program = graph::start_program(device_, "claim", spans);
  define_pixels(program, pixels_.surface.shape).add(kernels::claim);
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const auto& [layer, place] = layers_[i];
    const auto& [points, values] = seams.depths[i];
    const Shape shape{points.width, points.height, 1, Sample::u16};
    const Surface depths{runtime::copy_to_device(device_, std::as_bytes(std::span(values))), shape, 0,
                         shape.row_bytes()};
    device_.launch(program, graph::span_grid(device_, spans, layer.shape),
                   runtime::Arguments(layer, size_of(layer.shape), depths,
                                      Int2{place.x - (points.x << bits), place.y - (points.y << bits)}, bits,
                                      owner_of(i), pixels_.view(place), claims_.view(place)));
  }
}

Surface Mosaic::difference(std::size_t layer, const Rect& part) const {
  const auto& [pixels, place] = layers_[layer];
  const Sample type = pixels.shape.type == Sample::u8 ? Sample::i16 : Sample::f32;
  Surface planes = graph::allocate(device_, {part.width, part.height, pixels.shape.channels + 1, type},
                                   graph::Packing::planar);
  const graph::Spans spans = level_spans(device_);
  runtime::Program program = graph::start_program(device_, "difference", spans);
  define_pixels(program, pixels.shape).define("DIFFERENCE", graph::cl_type(type));
  graph::add_loader(program, "load_pixels", graph::Access(pixels, spans).anywhere());
  device_.launch(program.add(kernels::placed).add(kernels::difference),
                 graph::span_grid(device_, spans, planes.shape),
                 runtime::Arguments(pixels, size_of(pixels.shape), Int2{place.x - part.x, place.y - part.y},
                                    pixels_.view(part), claims_.view(part), owner_of(layer),
                                    size_of(planes.shape), planes));
  return planes;
}

void Mosaic::correct(std::size_t layer, const Rect& part, const Surface& own, const Surface& blended) {
  const Surface target = pixels_.view(part);
  const Sink sink(target, level_spans(device_));
  runtime::Program program = sink.start_program(device_, "correct");
  define_pixels(program, target.shape);
  if (!is_float(target.shape.type))
    program.define("PIXEL_MAX", target.shape.type == Sample::u8 ? 255 : 65535);
  graph::add_loader(program, "load_pixels", graph::Access(target, sink.spans()));
  add_filters(program, sink.spans(), Sample::f32, Sample::f32);
  device_.launch(program.add(kernels::correct), graph::span_grid(device_, sink.spans(), target.shape),
                 runtime::Arguments(own, blended, size_of(own.shape), claims_.view(part), owner_of(layer),
                                    size_of(target.shape), sink));
}

}  // namespace pixkiln::pyramid
