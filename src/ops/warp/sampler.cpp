#include "ops/warp/sampler.hpp"

#include <limits>

#include "base/layout.hpp"
#include "base/sample_types.hpp"
#include "graph/node.hpp"
#include "graph/sink.hpp"
#include "ops/point/alpha.hpp"
#include "ops/warp/warp_bytes.cl.hpp"
#include "ops/warp/warp_image.cl.hpp"
#include "ops/warp/warp_places.cl.hpp"
#include "ops/warp/warp_taps.cl.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln::warping {
namespace {

int gpu_lanes(const Shape& shape, Places::Kind kind) {
  // On an H100, a perspective of RGB bytes takes 0.064 ms in spans of two, 0.084 of four and 0.117 of eight.
  const bool by_matrix = kind == Places::Kind::affine || kind == Places::Kind::perspective;
  if (by_matrix && shape.type == Sample::u8 && shape.channels == 3) return 2;
  // Four pixels of bytes are whole words to store, whatever their channels.
  return 4;
}

// The kind of places, the sampling and the border.
using Choices = std::array<int, 4>;

runtime::Program warp_program(const runtime::Device& device, const graph::Sink& sink, const Shape& shape,
                              const Choices& choices) {
  runtime::Program program = sink.start_program(device, "warp_image");
  program.define("SAMPLE", graph::cl_type(shape.type))
      .define("CHANNELS", shape.channels)
      .define("HIGHEST", is_float(shape.type) ? 0 : static_cast<int>(facts_of(shape.type).highest));
  // Nearly every scanned page is straightened, and a program for that alone is a third faster.
  constexpr Choices as_rotate{static_cast<int>(Places::Kind::affine), static_cast<int>(Sampling::bilinear),
                              static_cast<int>(Border::constant)};
  if (sink.spans().precompiled && (pixel_bytes(shape) > 1 || choices != as_rotate)) {
    program.define("KIND", "choices.s0").define("SAMPLING", "choices.s1").define("BORDER", "choices.s2");
  } else {
    program.define("KIND", choices[0]).define("SAMPLING", choices[1]).define("BORDER", choices[2]);
  }
  program.add(kernels::warp_places).add(kernels::warp_taps);
  if (shape.type == Sample::u8) {
    if (!sink.spans().on_cpu()) graph::add_byte_arithmetic(program, device);
    program.add(kernels::warp_bytes);
  }
  program.add(kernels::warp_image);
  return program;
}

graph::Int2 size_within_int_offsets(const graph::Surface& image) {
  const bool fits = image.stride * image.shape.height <= std::size_t{std::numeric_limits<int>::max()};
  return fits ? graph::size_of(image.shape) : graph::Int2{};
}

float cells_per_pixel(int nodes, int pixels) {
  return pixels > 1 ? static_cast<float>((nodes - 1.0) / (pixels - 1)) : 0;
}

Sampler premultiplied(Sampler sampler, const Shape& shape) {
  const double opaque = facts_of(shape.type).highest;
  double& alpha = sampler.value.at(shape.channels - 1);
  alpha *= point::premultiplied_white(shape.type) / opaque;
  for (int c = 0; c < shape.channels - 1; ++c) sampler.value.at(c) *= alpha / opaque;
  return sampler;
}

}  // namespace

Image sample_channels(std::string_view operation, const Image& image, const Places& places,
                      const Sampler& sampler) {
  const Shape shape = with_size(image.shape(), places.width, places.height);
  const Choices choices{static_cast<int>(places.kind), static_cast<int>(sampler.sampling),
                        static_cast<int>(sampler.border)};
  std::array<float, 4> value{};
  std::ranges::transform(sampler.value, value.begin(), [](double each) { return static_cast<float>(each); });

  const auto launch = [shape, choices, value, steps = places.steps, rows = places.rows](
                          runtime::Device& device, std::span<const graph::Surface> inputs,
                          const graph::Sink& sink) {
    const graph::Surface& source = inputs.front();
    // Without a map the image takes its place among the arguments.
    const graph::Surface& map = inputs.back();
    const std::array cells{cells_per_pixel(map.shape.width, shape.width),
                           cells_per_pixel(map.shape.height, shape.height)};
    device.launch(warp_program(device, sink, shape, choices), graph::span_grid(device, sink.spans(), shape),
                  runtime::Arguments(source, graph::size_of(source.shape), size_within_int_offsets(source),
                                     map, graph::size_of(map.shape), cells, steps[0], steps[1], steps[2],
                                     rows[0], rows[1], rows[2], choices, value, graph::size_of(shape), sink));
  };
  std::vector inputs{image};
  if (places.map) inputs.push_back(*places.map);
  constexpr std::size_t argument_bytes = 320;
  const graph::Spans spans = graph::spans_for(graph::device_of(image), gpu_lanes(shape, places.kind));
  return graph::make_image(operation, shape, graph::Producer{spans, launch, argument_bytes}, inputs);
}

Image sample(std::string_view operation, const Image& image, const Places& places, const Sampler& sampler) {
  if (image.type() == Sample::bit) {
    // A set bit is black.
    const Sampler of_grey{sampler.sampling, sampler.border, {sampler.value[0] == 0 ? 255.0 : 0.0}};
    return threshold(sample_channels(operation, eight_bit(image), places, of_grey));
  }
  const auto plain = [&](const Image& samples) {
    return sample_channels(operation, samples, places, sampler);
  };
  // It mixes no pixels.
  if (sampler.sampling == Sampling::nearest) return plain(image);
  return point::mix_by_alpha(image, plain, [&](const Image& samples) {
    return sample_channels(operation, samples, places, premultiplied(sampler, image.shape()));
  });
}

}  // namespace pixkiln::warping
