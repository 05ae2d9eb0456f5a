#include "ops/page/model.hpp"

#include <bit>
#include <cstring>

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "ops/page/activations.cl.hpp"
#include "ops/page/dot_products.cl.hpp"
#include "ops/page/gather_quads.cl.hpp"
#include "ops/page/level_cells.cl.hpp"
#include "ops/page/model_gate.cl.hpp"
#include "ops/page/model_layer.cl.hpp"
#include "ops/page/page_model.bin.hpp"
#include "ops/page/stretch_quads.cl.hpp"
#include "pixkiln/point.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::page {
namespace {

using graph::Surface;

constexpr int feature_channels = 8;
constexpr int channels_per_word = 4;
constexpr int model_gpu_lanes = 4;

// The file has the number of layers and those of the three outputs, four numbers for each layer, and then the
// layers' words. All are little-endian, as the library's other buffers are.
Model read_model(std::string_view file) {
  std::vector<std::int32_t> words(file.size() / sizeof(std::int32_t));
  std::memcpy(words.data(), file.data(), file.size());
  Model read{{}, words.at(1), words.at(2), words.at(3), {}};
  auto next = words.begin() + 4;
  int start = 0;
  for (int number = 0; number < words[0]; ++number, next += 4) {
    const Model::Layer layer{next[0], next[1], next[2], next[3], start};
    const int inputs =
        read.channels_of(layer.source) * layer.side * layer.side + read.channels_of(layer.coarse);
    start += layer.channels * (3 + inputs / channels_per_word);
    read.layers.push_back(layer);
  }
  read.words.assign(next, words.end());
  return read;
}

// With a span to spare on each side of a row.
Surface allocate_activations(runtime::Device& device, int width, int height, int channels) {
  const Shape shape{width + 2 * widest_span, height, channels / channels_per_word, Sample::i32};
  return graph::allocate(device, shape, graph::Packing::planar).view({widest_span, 0, width, height});
}

runtime::Program model_program(const runtime::Device& device, std::string_view kernel, graph::Spans spans) {
  runtime::Program program = graph::start_program(device, kernel, spans);
  program.add(kernels::activations);
  return program;
}

Surface features_of(runtime::Device& device, const Surface& page) {
  const Shape cells =
      cells_of({round_up(page.shape.width, coarsest_cell), round_up(page.shape.height, coarsest_cell)});
  constexpr int quads_per_cell = cell_side / 2;
  Surface quads = allocate_activations(device, cells.width * quads_per_cell, cells.height * quads_per_cell,
                                       feature_channels);
  const Surface extremes = graph::allocate(device, with_samples(cells, 2, Sample::u8));
  const Surface levels = graph::allocate(device, {cells.width + widest_span, cells.height, 2, Sample::i32},
                                         graph::Packing::planar);
  const graph::Spans spans = graph::spans_for(device, model_gpu_lanes);
  const graph::Spans single = graph::spans_for(device, 1);
  device.launch(model_program(device, "gather_quads", spans).add(kernels::gather_quads),
                graph::span_grid(device, spans, {quads.shape.width, cells.height}),
                runtime::Arguments(page, graph::size_of(page.shape), graph::size_of(cells), quads, extremes));
  device.launch(model_program(device, "level_cells", single).add(kernels::level_cells),
                graph::span_grid(device, single, cells),
                runtime::Arguments(extremes, graph::size_of(cells), levels));
  device.launch(model_program(device, "stretch_quads", spans).add(kernels::stretch_quads),
                graph::span_grid(device, spans, quads.shape),
                runtime::Arguments(levels, graph::size_of(quads.shape), quads));
  return quads;
}

// How many of its places a result must be right around those of the last layer.
// NOLINTNEXTLINE(misc-no-recursion): as deep as there are layers.
int margin_of(const Model& network, int result) {
  int margin = 0;
  for (int later = result + 1; later <= std::ssize(network.layers); ++later) {
    const Model::Layer& layer = network.layers[later - 1];
    if (layer.source == result) margin = std::max(margin, margin_of(network, later) + layer.side / 2);
    if (layer.coarse == result) margin = std::max(margin, divide_up(margin_of(network, later), 2));
  }
  return margin;
}

// The one after those that made `results`.
Surface run_layer(runtime::Device& device, const runtime::BufferPtr& words,
                  const std::vector<Surface>& results) {
  const Model& network = model();
  const auto result = static_cast<int>(results.size());
  const Model::Layer& layer = network.layers[result - 1];
  const bool gives_pixels = result == network.ink_result;
  const bool gated = result > network.gate_result;
  // Eight sums and a row of the window fill the registers of AVX2 and NEON more than enough.
  const int block = std::min(layer.channels, 8);
  const Surface& source = results[layer.source];
  const Surface& coarse = layer.coarse < 0 ? source : results[layer.coarse];
  const int step = layer.side == 2 ? 2 : 1;
  const Shape size{source.shape.width / step, source.shape.height / step};
  const Surface& gate = gated ? results[network.gate_result] : source;
  const graph::Int2 reach{std::countr_zero(static_cast<unsigned>(size.width / gate.shape.width)),
                          gated ? margin_of(network, result) : 0};
  Surface target = gives_pixels ? graph::allocate(device, {2 * size.width, 2 * size.height})
                                : allocate_activations(device, size.width, size.height, layer.channels);
  const graph::Spans spans = graph::spans_for(device, model_gpu_lanes);
  runtime::Program program = model_program(device, "model_layer", spans);
  program.define("SIDE", layer.side)
      .define("JOINS", layer.coarse < 0 ? 0 : 1)
      .define("BLOCK", block)
      .define("GIVES_PIXELS", gives_pixels ? 1 : 0)
      .define("GATED", gated ? 1 : 0)
      .define("OPEN_ODDS", open_gate_odds)
      .define("PRECOMPILED", spans.precompiled ? 1 : 0)
      .define("NVIDIA_DOT_PRODUCT", device.limits().nvidia_dot_product ? 1 : 0)
      .add(kernels::dot_products)
      .add(kernels::model_gate)
      .add(kernels::model_layer);
  // A place is the work of many pixels, so that even a coarse layer is worth sharing among a CPU's cores.
  const int weight = spans.on_cpu() ? source.shape.channels * layer.side * layer.side : 1;
  device.launch(
      program, graph::span_grid(device, spans, {size.width * weight, size.height * layer.channels / block}),
      runtime::Arguments(source, coarse, gate, words, layer.start,
                         std::array{source.shape.channels, coarse.shape.channels, layer.channels, 0}, reach,
                         graph::size_of(size), target));
  return target;
}

std::vector<Surface> run_model(runtime::Device& device, std::span<const Surface> inputs) {
  const Model& network = model();
  const auto words = device.remember<runtime::BufferPtr>(
      "page model", [&] { return runtime::copy_to_device(device, std::as_bytes(std::span(network.words))); });
  std::vector results{features_of(device, inputs[0])};
  for (auto layer = network.layers.begin(); layer != network.layers.end(); ++layer) {
    results.push_back(run_layer(device, *words, results));
    // The pool can then lend those buffers to the next layers.
    for (const int used : {layer->source, layer->coarse}) {
      const auto reads = [used](const Model::Layer& later) {
        return later.source == used || later.coarse == used;
      };
      if (used >= 0 && std::none_of(layer + 1, network.layers.end(), reads)) results[used] = {};
    }
  }
  const Shape& page = inputs[0].shape;
  Surface ground = results[network.ground_result];
  ground.shape = with_samples(cells_of(page), channels_per_word, Sample::u8);
  return {results[network.ink_result].view({0, 0, page.width, page.height}), ground};
}

}  // namespace

int Model::channels_of(int result) const {
  if (result < 0) return 0;
  return result == 0 ? feature_channels : layers.at(result - 1).channels;
}

const Model& model() {
  static const Model read = read_model(kernels::page_model);
  return read;
}

Shape cells_of(const Shape& page) {
  return with_size(page, divide_up(page.width, cell_side), divide_up(page.height, cell_side));
}

Verdict judge(const Image& page) {
  const Shape grey = with_samples(page.shape(), 1, Sample::u8);
  // gather_quads.cl stays within each row, and loads pairs of bytes. A GPU cannot do that from an odd
  // address, whatever the schedule.
  const bool fits = page.channels() == 1 && graph::device_of(page).is_native();
  const Image planes = fits ? page : graph::copy_of(page, graph::Packing::planar);
  const std::vector<Image> odds = graph::make_images(
      "judge_page", {grey, with_samples(cells_of(grey), channels_per_word, Sample::u8)}, run_model, {planes});
  return {odds[0].with_metadata({}), odds[1].with_metadata({})};
}

}  // namespace pixkiln::page
