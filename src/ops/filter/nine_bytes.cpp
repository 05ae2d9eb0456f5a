#include "ops/filter/nine_bytes.hpp"

#include "base/layout.hpp"
#include "ops/filter/fetch_ahead.cl.hpp"
#include "ops/filter/nine_bytes.cl.hpp"

namespace pixkiln::filtering {
namespace {

constexpr int longest_run = 4 * widest_span;

}  // namespace

bool suits_nine_bytes(const runtime::Device& device, const Shape& shape, Border border) {
  return device.schedule() == Schedule::cpu && shape.type == Sample::u8 && border != Border::constant &&
         (shape.width - 2) * shape.channels >= longest_run;
}

graph::Surface launch_nine_bytes(runtime::Device& device, runtime::Program program,
                                 const graph::Surface& image, Border border,
                                 const std::array<std::int16_t, 16>& weights, Sample to) {
  // The bytes of nine taps, and results of up to four.
  constexpr int ends_bytes = (9 + 4) * longest_run;
  const Shape& shape = image.shape;
  const runtime::Grid grid = graph::strip_grid(device, shape);
  graph::Surface target = graph::allocate(device, with_samples(shape, shape.channels, to));
  device.launch(program.add(kernels::fetch_ahead).add(kernels::nine_bytes), grid,
                runtime::Arguments(image, graph::size_of(shape), shape.channels, static_cast<int>(border),
                                   weights, static_cast<int>(to), static_cast<int>(sample_bytes(to)),
                                   device.allocate(grid.groups * ends_bytes), ends_bytes, target));
  return target;
}

}  // namespace pixkiln::filtering
