#include "ops/pyramid/bands.hpp"

#include "base/layout.hpp"
#include "graph/pixel_access.hpp"
#include "ops/pyramid/filters.hpp"
#include "ops/pyramid/gather_bands.cl.hpp"
#include "ops/pyramid/gather_masks.cl.hpp"
#include "ops/pyramid/layers.cl.hpp"
#include "ops/pyramid/reduce_layers.cl.hpp"
#include "ops/pyramid/weighing.cl.hpp"

namespace pixkiln::pyramid {
namespace {

constexpr int colours = 3;

void add_layers(runtime::Program& program, const runtime::Device& device, graph::Spans spans,
                const Bands& bands, int band) {
  program.define("SLOTS", static_cast<int>(bands.table->slots()))
      .define("CHANNELS", colours)
      .define("FINEST", band == 0 ? 1 : 0)
      .define("PIXEL", graph::cl_type(bands.pixel))
      .define("WEIGHT_IS_FLOAT", is_float(bands.weight) ? 1 : 0);
  for (const auto& [macro, value] : weighing_macros(device, bands.weight)) program.define(macro, value);
  if (band == 0) {
    graph::add_loader(program, "load_pixels", graph::Access(Shape{1, 1, colours, bands.pixel}, spans));
    graph::add_loader(program, "load_mask", graph::Access(Shape{1, 1}, spans));
  }
  program.add(kernels::weighing).add(kernels::layers);
}

void gather(runtime::Device& device, const runtime::Program& program, graph::Spans spans,
            const LayerTable& table, int band, Reading reading, const runtime::Arguments& rest) {
  const std::size_t partial_pixel_bytes =
      reading == Reading::masks ? 1 : sizeof(float) + colours * sizeof(int);
  runtime::BufferPtr partial = table.buffer();
  for (const LayerBatch& batch : table.gatherings(band)) {
    const Shape pairs{batch.region.width, divide_up(batch.region.height, 2)};
    if (!batch.resumes && !batch.ends)
      partial = device.allocate(2 * partial_pixel_bytes * round_up(pairs.width, spans.lanes) * pairs.height);
    device.launch(program, graph::span_grid(device, spans, pairs),
                  table.arguments(batch, reading)
                      .add(static_cast<int>(batch.layers.size()), batch.region, partial,
                           batch.resumes ? 1 : 0, batch.ends ? 1 : 0, rest));
  }
}

}  // namespace

void reduce_layers(runtime::Device& device, const Bands& bands) {
  const graph::Spans spans = layer_spans(device);
  for (const LayerBatch& batch : bands.table->reductions()) {
    runtime::Program program = graph::start_program(device, "reduce_layers", spans);
    program.define("PIXEL_SUM", filter_sum(spans, bands.pixel))
        .define("WEIGHT_SUM", filter_sum(spans, bands.weight));
    add_layers(program, device, spans, bands, batch.band);
    start_filters(program, spans, true);
    add_filters(program, spans, "pixels", bands.pixel);
    add_filters(program, spans, "weights", bands.weight);

    Shape largest;
    for (const LayerPyramid* layer : batch.layers) {
      const Rect& span = (*layer)[batch.band + 1].span;
      largest = {std::max(largest.width, span.width), std::max(largest.height, span.height)};
    }
    // Long runs repeat less work, but a GPU needs enough of them.
    constexpr double longest_run = 8;
    const double work_items =
        1.0 * largest.width * largest.height * static_cast<double>(batch.layers.size()) / spans.lanes;
    const double fills = work_items / (1024 * device.choice().device.compute_units);
    const int run = static_cast<int>(spans.on_cpu() ? longest_run : std::clamp(fills, 1.0, longest_run));
    runtime::Grid grid = graph::span_grid(device, spans, {largest.width, divide_up(largest.height, run)});
    grid.groups_down = batch.layers.size();
    device.launch(program.add(kernels::reduce_layers), grid,
                  bands.table->arguments(batch, Reading::all).add(run));
  }
}

graph::Spans layer_spans(const runtime::Device& device) {
  graph::Spans spans = graph::spans_for(device, 4);
  spans.most_items = 64;
  return spans;
}

void gather_band(runtime::Device& device, const Bands& bands, int band, const graph::Surface& coarser,
                 const graph::Sink& sink) {
  const graph::Spans spans = sink.spans();
  runtime::Program program = sink.start_program(device, "gather_bands");
  program.define("HAS_COARSER", band < bands.count ? 1 : 0);
  add_layers(program, device, spans, bands, band);
  start_filters(program, spans, 1 << (bands.count - band) >= spans.lanes);
  add_filters(program, spans, "pixels", bands.pixel);
  add_filters(program, spans, "result", Sample::i16);
  gather(device, program.add(kernels::gather_bands), spans, *bands.table, band, Reading::all,
         runtime::Arguments(coarser, graph::size_of(coarser.shape), sink));
}

void gather_mask(runtime::Device& device, const Bands& bands, const graph::Sink& sink) {
  runtime::Program program = sink.start_program(device, "gather_masks");
  gather(device,
         program.define("SLOTS", static_cast<int>(bands.table->slots()))
             .define("FINEST", 1)
             .add(kernels::layers)
             .add(kernels::gather_masks),
         sink.spans(), *bands.table, 0, Reading::masks, runtime::Arguments(sink));
}

}  // namespace pixkiln::pyramid
