#include <bit>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "graph/pixel_access.hpp"
#include "ops/threshold/histogram.cl.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln {
namespace {

Shape counts_shape(int channels) {
  return {256, channels, 1, Sample::i32};
}

int tables_per_channel(const runtime::Device& device, int channels) {
  if (device.schedule() == Schedule::cpu) return channels == 1 ? 8 : 4;
  // Some drivers keep a little local memory for themselves.
  const std::size_t room = std::min<std::size_t>(device.limits().local_bytes - 1024, 32768);
  return static_cast<int>(std::bit_floor(room / (sizeof(std::uint32_t) * 256 * channels)));
}

graph::Surface count(runtime::Device& device, std::span<const graph::Surface> inputs) {
  const graph::Surface& image = inputs[0];
  const graph::Spans spans = graph::spans_for(device, widest_span);
  runtime::Program program = graph::start_program(device, "histogram", spans);
  program.define("CHANNELS", image.shape.channels)
      .define("TABLES", tables_per_channel(device, image.shape.channels));
  if (!spans.on_cpu()) graph::add_loader(program, "load_pixels", image, spans);

  const runtime::Grid grid = graph::resident_grid(device, spans, image.shape);
  graph::Surface counts = graph::allocate_zeroed(device, counts_shape(image.shape.channels));
  device.launch(program.add(kernels::histogram), grid,
                runtime::Arguments(image, graph::size_of(image.shape), counts.buffer));
  return counts;
}

}  // namespace

PIXKILN_OPERATION(histogram, NoOptions) {
  declare.help("Count the values of u8: 256 columns of i32, a row for each channel.");
  declare.input("image", {Sample::u8});
  declare.example("");
  declare.calls(histogram);
}

Image histogram(const Image& image) {
  histogram_declaration().check(image);
  return graph::make_image("histogram", counts_shape(image.channels()), graph::Task(count), {image})
      .with_metadata({});
}

}  // namespace pixkiln
