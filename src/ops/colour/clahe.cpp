#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/pixel_access.hpp"
#include "ops/canvas/borders.hpp"
#include "ops/colour/clahe_blend.cl.hpp"
#include "ops/colour/clahe_counts.cl.hpp"
#include "ops/colour/clahe_curves.cl.hpp"
#include "ops/colour/tone.hpp"
#include "pixkiln/colour.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

// Each tile of u16 has 256 KiB of counts.
constexpr int most_tiles = 256;
constexpr int most_deep_tiles = 32;

graph::Surface equalise_tiles(runtime::Device& device, const graph::Surface& image,
                              const ClaheOptions& options) {
  const Shape& shape = image.shape;
  const int tiles = options.tiles;
  const int values = static_cast<int>(facts_of(shape.type).highest) + 1;
  const auto start = [&](std::string_view kernel, graph::Spans spans) {
    runtime::Program program = graph::start_program(device, kernel, spans);
    program.define("SAMPLE", graph::cl_type(shape.type)).define("VALUES", values);
    return program;
  };

  // If either side does not divide, OpenCV lengthens both.
  graph::Surface whole = image;
  if (shape.width % tiles != 0 || shape.height % tiles != 0)
    whole =
        canvas::padded(device, image, {0, 0, tiles - shape.width % tiles, tiles - shape.height % tiles}, {});
  const graph::Int2 tile{whole.shape.width / tiles, whole.shape.height / tiles};
  const std::size_t count_bytes = sizeof(std::int32_t) * values * tiles * tiles;
  const runtime::BufferPtr counts = device.allocate(count_bytes);
  device.zero(counts, count_bytes);
  const graph::Spans single{device.schedule(), 1};
  const runtime::Grid by_tile =
      graph::span_grid(device, single, {single.on_cpu() ? shape.width * tile[1] : tiles, tiles});
  device.launch(start("clahe_counts", single).add(kernels::clahe_counts),
                single.on_cpu() ? by_tile : graph::span_grid(device, single, whole.shape),
                runtime::Arguments(whole, tiles, tile, counts));

  const double area = 1.0 * tile[0] * tile[1];
  const auto most =
      static_cast<int>(options.clip > 0 ? std::clamp(options.clip * area / values, 1.0, area) : area);
  const runtime::BufferPtr curves = device.allocate(sample_bytes(shape.type) * values * tiles * (tiles + 2));
  device.launch(start("clahe_curves", single).add(kernels::clahe_curves), by_tile,
                runtime::Arguments(counts, tiles, most,
                                   static_cast<float>(values - 1) / static_cast<float>(area), curves));

  const graph::Spans spans = graph::spans_for(device, 4);
  runtime::Program blend = start("clahe_blend", spans);
  blend.define("PAIR", shape.type == Sample::u8 ? "ushort" : "uint");
  graph::add_loader(blend, "load_pixels", image, spans);
  graph::Surface target = graph::allocate(device, shape);
  const std::array density{1 / static_cast<float>(tile[0]), 1 / static_cast<float>(tile[1])};
  device.launch(blend.add(kernels::clahe_blend), graph::span_grid(device, spans, shape),
                runtime::Arguments(image, graph::size_of(shape), tiles, density, curves, target));
  return target;
}

}  // namespace

PIXKILN_OPERATION(clahe, ClaheOptions) {
  declare.help(
      "Equalise each channel tile by tile, with a limit on the contrast. Integers are within 1 of OpenCV's.");
  declare.input("image", toning::picture_types, "Floats run from 0 to 1");
  declare.number("clip", &ClaheOptions::clip,
                 "No value counts more than this many times the mean; 0 is no limit", 0, 65536);
  declare.number("tiles", &ClaheOptions::tiles, "Along each axis. For any type but u8, 32 at most", 1,
                 most_tiles);
  declare.example("clip=3,tiles=4");
  declare.calls(clahe);
}

Image clahe(const Image& image, const ClaheOptions& options) {
  clahe_declaration().check(image, options);
  if (image.type() != Sample::u8 && options.tiles > most_deep_tiles) {
    throw ArgumentError(fmt::format("clahe: tiles is {}, and for {} may be {} at most", options.tiles,
                                    name(image.type()), most_deep_tiles));
  }
  const graph::Task task = [options](runtime::Device& device, std::span<const graph::Surface> inputs) {
    return equalise_tiles(device, inputs[0], options);
  };
  return toning::in_whole_numbers(image, [&](const Image& whole) {
    std::vector<Image> channels = split(whole);
    for (Image& channel : channels) channel = graph::make_image("clahe", channel.shape(), task, {channel});
    return merge(channels);
  });
}

}  // namespace pixkiln
