#include "ops/binary/window.hpp"

#include <cmath>
#include <limits>

#include "base/layout.hpp"
#include "ops/binary/brick_bits.cl.hpp"
#include "ops/binary/brick_grey.cl.hpp"
#include "ops/binary/brick_strips.cl.hpp"
#include "ops/binary/brick_tiles.cl.hpp"
#include "ops/binary/words.cl.hpp"
#include "ops/binary/words.hpp"

namespace pixkiln::binary {
namespace {

using graph::Int2;
using graph::Surface;

// One launch. Along `axis` it takes every `step`th sample of its reach, and across it all.
struct WindowPass {
  Int2 origin{};
  Int2 reach{};
  int axis = 1;
  int step = 1;
  Int2 result_size{};
};

// Each pass combines the windows of the one before, so a window of n takes about log(n) taps. What lies
// between passes is larger than the result by what the later ones reach.
void plan_axis(std::vector<WindowPass>& passes, const Window& window, int axis, Int2 result_size,
               double most_taps) {
  const int length = window.size.at(axis);
  const double count = std::max(1.0, std::ceil(std::log(length) / std::log(most_taps) - 1e-9));
  const auto taps = static_cast<int>(std::ceil(std::pow(length, 1 / count) - 1e-9));
  int covered = 1;
  do {
    WindowPass pass{.axis = axis, .step = covered, .result_size = result_size};
    const int reach = std::min(covered * (taps - 1), length - covered);
    if (covered == 1) pass.origin.at(axis) = window.origin.at(axis);
    covered += reach;
    pass.reach.at(axis) = reach;
    pass.result_size.at(axis) += length - covered;
    passes.push_back(pass);
  } while (covered < length);
}

std::vector<WindowPass> plan_grey(const Shape& shape, const Window& window, Int2 result_size) {
  std::vector<WindowPass> passes;
  const bool flat = window.size[1] == 1;
  // Where there are few pixels, a launch costs more than many taps.
  const double most_taps = std::int64_t{result_size[0]} * result_size[1] <= 256 * 256 ? 64 : 16;
  if (window.size[0] > 1 || flat) plan_axis(passes, window, 0, {result_size[0], shape.height}, most_taps);
  if (!flat) plan_axis(passes, window, 1, result_size, most_taps);
  return passes;
}

// Words in a line of local memory, of which a window may take half.
constexpr int local_line_words = 128;

// One pass takes both sides of any but a huge brick.
std::vector<WindowPass> plan_bits(const Window& window, Int2 result_size, Schedule schedule) {
  constexpr int most_adjacent_rows = 256;
  constexpr int most_taps = 8;
  const int most_columns = schedule == Schedule::cpu ? window.size[0] : 32 * local_line_words / 2;
  std::vector<WindowPass> passes;
  Int2 left{window.size[0] - 1, window.size[1] - 1};
  do {
    const int step = window.size[1] - left[1];
    const Int2 reach{std::min(left[0], most_columns),
                     std::min(left[1], passes.empty() ? most_adjacent_rows - 1 : step * (most_taps - 1))};
    left = {left[0] - reach[0], left[1] - reach[1]};
    passes.push_back({passes.empty() ? window.origin : Int2{},
                      reach,
                      1,
                      step,
                      {result_size[0] + left[0], result_size[1] + left[1]}});
  } while (left != Int2{});
  return passes;
}

void launch_bits(runtime::Device& device, const Surface& image, const Window& window, const WindowPass& pass,
                 const Surface& target) {
  graph::Spans spans = graph::spans_for(device, 1);
  spans.most_items = local_line_words;
  // The more rows share a tall window's middle, the fewer are loaded.
  const int run = spans.on_cpu() || (pass.step == 1 && pass.reach[1] >= 31) ? 32 : 8;
  const std::uint32_t flip = window.greatest ? 0 : ~0U;
  const std::uint32_t outside = window.on_zeros ? flip : 0;
  runtime::Program program = graph::start_program(device, "brick_bits", spans);
  program.define("WIDE", pass.reach[0] >= 32 ? 1 : 0)
      .define("RUN", run)
      .define("PITCH", local_line_words)
      .add(kernels::words)
      .add(kernels::brick_bits);
  runtime::Arguments arguments(image, graph::size_of(image.shape), pass.origin, pass.reach, pass.step, flip,
                               outside, pass.result_size, target);
  const Shape words = in_words(target.shape);
  if (spans.on_cpu()) {
    const runtime::Grid grid = graph::strip_grid(device, words);
    const int pixels = std::max(image.shape.width - pass.origin[0], target.shape.width + pass.reach[0]);
    const int pitch = round_up(pixels / 32, widest_span) + 4 * widest_span;
    const runtime::BufferPtr scratch =
        device.allocate(grid.groups * (2 + run) * pitch * sizeof(std::uint32_t));
    return device.launch(program.add(kernels::brick_strips), grid, arguments.add(scratch, pitch));
  }
  program.define("SHORT", pass.step == 1 && pass.reach[1] < run - 1 ? 1 : 0)
      .define("TALL", pass.step == 1 && pass.reach[1] >= run - 1 ? 1 : 0);
  const int across = divide_up(words.width, local_line_words - divide_up(pass.reach[0], 32) - 2);
  const int tile = divide_up(words.width, across);
  const runtime::Grid grid{divide_up<std::size_t>(words.height, run), graph::group_size_for(device, spans),
                           divide_up<std::size_t>(words.width, tile)};
  device.launch(program.add(kernels::brick_tiles), grid, arguments.add(tile));
}

void launch_grey(runtime::Device& device, const Surface& image, const Window& window, const WindowPass& pass,
                 const Surface& target) {
  const Sample type = image.shape.type;
  const int channels = image.shape.channels;
  const graph::Spans spans = graph::spans_for(device, type == Sample::u8 ? 8 : 4);
  const int whole_top = type == Sample::u8 ? 255 : 65535;
  runtime::Program program = graph::start_program(device, "brick_grey", spans);
  program.define("SAMPLE", graph::cl_type(type))
      .define("SPANS_AT_ONCE", spans.on_cpu() && type == Sample::u8 ? 4 : 1);
  float neutral = window.greatest ? 0 : static_cast<float>(whole_top);
  if (is_float(type)) {
    program.define("LOWEST", "-INFINITY").define("HIGHEST", "INFINITY");
    neutral = (window.greatest ? -1.0F : 1.0F) * std::numeric_limits<float>::infinity();
  } else {
    program.define("LOWEST", 0).define("HIGHEST", whole_top);
  }
  const auto in_samples = [&](Int2 pixels) { return Int2{pixels[0] * channels, pixels[1]}; };
  const Int2 samples = in_samples(pass.result_size);
  device.launch(
      program.add(kernels::brick_grey), graph::span_grid(device, spans, {samples[0], samples[1]}),
      runtime::Arguments(image, in_samples(graph::size_of(image.shape)), in_samples(pass.origin),
                         in_samples({1 - pass.axis, pass.axis}), pass.reach.at(pass.axis), pass.step,
                         window.greatest ? 1 : 0, window.on_zeros ? 0.0F : neutral, samples, target));
}

}  // namespace

Surface slide(runtime::Device& device, const Surface& image, const Window& window, Int2 result_size) {
  Surface latest = image;
  const bool bits = image.shape.type == Sample::bit;
  for (const WindowPass& pass : bits ? plan_bits(window, result_size, device.schedule())
                                     : plan_grey(image.shape, window, result_size)) {
    Surface target =
        graph::allocate(device, with_size(image.shape, pass.result_size[0], pass.result_size[1]));
    (bits ? launch_bits : launch_grey)(device, latest, window, pass, target);
    latest = std::move(target);
  }
  return latest;
}

}  // namespace pixkiln::binary
