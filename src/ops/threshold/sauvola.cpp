#include <bit>
#include <cmath>

#include "base/layout.hpp"
#include "graph/borders.cl.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "graph/sink.hpp"
#include "ops/threshold/sauvola_rule.cl.hpp"
#include "ops/threshold/sauvola_strips.cl.hpp"
#include "ops/threshold/sauvola_tiles.cl.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {
namespace {

// Leptonica takes a root in f32 and goes on in f64, which no device need match. But its threshold never falls
// as the variance grows, so the least variance that makes a value ink says it all.
std::vector<std::uint16_t> least_variances(float k) {
  constexpr int never = 32768;
  std::vector<std::uint16_t> table(256 * 256);
  for (int mean = 0; mean < 256; ++mean) {
    const auto threshold_at = [&](int variance) {
      return static_cast<int>(mean * (1 - k * (1 - std::sqrt(static_cast<float>(variance)) / 128.0)));
    };
    int low = 0;
    for (int value = 0; value < 256; ++value) {
      for (int high = value < threshold_at(low) ? low : never; low < high;) {
        const int middle = (low + high) / 2;
        if (value < threshold_at(middle)) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      table[mean * 256 + value] = static_cast<std::uint16_t>(low);
    }
  }
  return table;
}

// The sum of squares in a larger window passes 32 bits.
constexpr bool needs_long_sums(int radius) {
  return radius > 128;
}

void start_sauvola(runtime::Device& device, const graph::Surface& image, const graph::Sink& sink,
                   const SauvolaOptions& options) {
  const auto [width, height] = graph::size_of(image.shape);
  const int radius = options.radius;
  const auto k = static_cast<float>(options.k);
  const auto table =
      device.remember<runtime::BufferPtr>("sauvola" + std::to_string(std::bit_cast<std::uint32_t>(k)), [&] {
        const std::vector<std::uint16_t> variances = least_variances(k);
        return runtime::copy_to_device(device, std::as_bytes(std::span(variances)));
      });
  const int side = 2 * radius + 1;
  runtime::Arguments arguments(image, graph::size_of(image.shape), radius,
                               static_cast<float>(1.0 / side / side), k, *table);
  const bool long_sums = needs_long_sums(radius);
  const auto start_program = [&](std::string_view kernel) {
    runtime::Program program = sink.start_program(device, kernel);
    program.define("SUM", long_sums ? "ulong" : "uint").define("SIGNED_SUM", long_sums ? "long" : "int");
    return program.add(kernels::sauvola_rule);
  };

  const int units = device.choice().device.compute_units;
  const int items = std::min(device.limits().group_size, long_sums ? 64 : 128);
  const int most_spans = items - side / widest_span - 1;
  if (!sink.spans().on_cpu() && most_spans >= items / 4 && radius < std::min(width, height)) {
    // A tile's first rows cost a window's height, so there are just enough tiles to keep the device busy.
    constexpr int tiles_per_unit = 4;
    const int across = divide_up(width, most_spans * widest_span);
    const graph::Int2 tile{round_up(divide_up(width, across), widest_span),
                           std::max(divide_up(height, std::max(tiles_per_unit * units / across, 1)), 8)};
    runtime::Program program = start_program("sauvola_tiles");
    graph::add_byte_arithmetic(program, device);
    program.define("ITEMS", items).define("ALIGNED", image.is_aligned(widest_span) ? 1 : 0);
    const std::size_t tiles = divide_up(width, tile[0]) * divide_up(height, tile[1]);
    return device.launch(program.add(kernels::sauvola_tiles), {tiles, static_cast<std::size_t>(items)},
                         arguments.add(tile, sink));
  }
  const auto strips = static_cast<std::size_t>(std::clamp(height / side, 1, 2 * units));
  const int pitch = round_up(width + side, widest_span) + 3 * widest_span;
  const std::size_t bytes = strips * 4 * pitch * (long_sums ? 8 : 4);
  const runtime::BufferPtr scratch = device.allocate(bytes);
  device.zero(scratch, bytes);
  device.launch(start_program("sauvola_strips").add(kernels::borders).add(kernels::sauvola_strips),
                {strips, 1}, arguments.add(scratch, pitch, sink));
}

}  // namespace

PIXKILN_OPERATION(sauvola, SauvolaOptions) {
  declare.help("To bits, by the mean and deviation around each pixel, exactly as Leptonica.");
  declare.input("image", any_type);
  declare.number("radius", &SauvolaOptions::radius, "Of the window", 2, 8000);
  declare.number("k", &SauvolaOptions::k, "More leaves less ink", 0, 1);
  declare.reach([](const SauvolaOptions& options) { return graph::Reach{options.radius, options.radius}; });
  declare.example("radius=5,k=0.2");
  declare.variant("radius=200");
  declare.calls(sauvola);
}

Image sauvola(const Image& image, const SauvolaOptions& options) {
  sauvola_declaration().check(image, options);
  const Image bytes = graph::with_slack(grey(eight_bit(image)));
  const auto launch = [options](runtime::Device& device, std::span<const graph::Surface> inputs,
                                const graph::Sink& sink) { start_sauvola(device, inputs[0], sink, options); };
  return graph::make_image("sauvola", with_samples(image.shape(), 1, Sample::bit),
                           graph::Producer{graph::spans_for(graph::device_of(image), widest_span), launch},
                           {bytes});
}

}  // namespace pixkiln
