#include "ops/resample/scaler.hpp"

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/pixel_access.hpp"
#include "graph/sink.hpp"
#include "ops/resample/passes.cl.hpp"
#include "ops/resample/plan.hpp"
#include "ops/resample/resize_tiles.cl.hpp"
#include "ops/resample/strips.cl.hpp"
#include "ops/resample/strips_across_first.cl.hpp"
#include "ops/resample/strips_down_first.cl.hpp"

namespace pixkiln::resample {
namespace {

using graph::Sink;
using graph::Surface;

runtime::Program start_program(const runtime::Device& device, const Plan& plan, const Shape& shape,
                               const Sink& sink) {
  runtime::Program program = sink.start_program(device, "resize");
  program.define("SAMPLE", graph::cl_type(shape.type))
      .define("EIGHT_BIT", shape.type == Sample::u8 ? 1 : 0)
      .define("CHANNELS", shape.channels)
      .define("HORIZONTAL_FIRST", plan.horizontal_first ? 1 : 0)
      .add(kernels::passes);
  return program;
}

void launch_tiles(runtime::Device& device, const Plan& plan, const Surface& image, int highest,
                  const Sink& sink) {
  const auto [capacity, tile, band] = *plan.tiling;
  // The more rows share a horizontal weight, the fewer are loaded; the sums must still fit registers.
  const int sums = plan.horizontal_first ? 4 : 16;
  const int run = std::min(capacity[1], sums / (image.shape.channels <= 2 ? image.shape.channels : 4));
  runtime::Program program = start_program(device, plan, image.shape, sink);
  graph::add_byte_arithmetic(program, device);
  program.define("TILE_WIDTH", capacity[0])
      .define("TILE_HEIGHT", capacity[1])
      .define("RUN", run)
      .define("BAND", band)

      .define("ALIGNED", !plan.horizontal_first && image.stride % 16 == 0 ? 1 : 0)
      .add(kernels::resize_tiles);
  const runtime::Grid grid{divide_up<std::size_t>(sink.shape().width, tile[0]),
                           graph::group_size_for(device, sink.spans()),
                           divide_up<std::size_t>(sink.shape().height, tile[1])};
  device.launch(program, grid,
                runtime::Arguments(image, plan, graph::size_of(sink.shape()), graph::size_of(image.shape),
                                   tile, highest, sink));
}

void launch_strips(runtime::Device& device, const Plan& plan, const Surface& image, int highest,
                   const Sink& sink) {
  runtime::Program program = start_program(device, plan, image.shape, sink);
  graph::add_loader(program, "load_pixels", graph::Access(image, sink.spans()));
  graph::add_loader(
      program, "load_between",
      graph::Access(with_samples(image.shape, image.shape.channels, Sample::i16), sink.spans()));

  program.add(kernels::strips)
      .add(plan.horizontal_first ? kernels::strips_across_first : kernels::strips_down_first);

  const int longest_row = std::max(image.shape.width, sink.shape().width);
  const runtime::Grid grid =
      graph::strip_grid(device, with_size(image.shape, longest_row, sink.shape().height));
  // Room for the last batch of spans and the zero taps, which also keeps the rows' cache sets apart.
  const int scratch_width = round_up(longest_row, 64) + 96;
  constexpr int band = 8;
  const int scratch_rows =
      image.shape.channels *
      (plan.horizontal_first ? 3 + plan.y.count : band + divide_up(band * 64, scratch_width));
  const runtime::BufferPtr scratch =
      device.allocate(grid.groups * scratch_rows * scratch_width * sizeof(std::int16_t));
  device.launch(program, grid,
                runtime::Arguments(image, plan, graph::size_of(sink.shape()), graph::size_of(image.shape),
                                   scratch, scratch_rows, scratch_width, highest, sink));
}

}  // namespace

Image scale(const Image& image, Filter filter, const Axis& x, const Axis& y, int highest) {
  graph::require_type("resize", image, {Sample::u8, Sample::u16});
  check_size(x.to, y.to);
  if (x.changes_nothing() && y.changes_nothing()) return image;

  std::shared_ptr<const Plan> plan = plan_for(graph::device_of(image), filter, x, y, image.channels());
  graph::Spans spans{Schedule::cpu, widest_span};
  if (plan->tiling) spans = {Schedule::gpu, plan->horizontal_first ? 8 : 1, 256 / plan->tiling->band};
  const auto launch = [plan, highest](runtime::Device& device, std::span<const Surface> inputs,
                                      const Sink& sink) {
    (plan->tiling ? launch_tiles : launch_strips)(device, *plan, inputs[0], highest, sink);
  };
  return graph::make_image("resize", with_size(image.shape(), x.to, y.to), graph::Producer{spans, launch},
                           {graph::with_slack(image)});
}

}  // namespace pixkiln::resample
