#include "ops/denoise/means.hpp"

#include "base/layout.hpp"
#include "ops/denoise/means_in_cells.cl.hpp"
#include "ops/denoise/means_in_tiles.cl.hpp"
#include "ops/denoise/patches.cl.hpp"

namespace pixkiln::denoising {
namespace {

// A CPU's tile, whose sums fill half of a first-level cache, and the cells of a GPU's work-item.
constexpr int tile_width = 128;
constexpr int tile_height = 24;
constexpr int stacked_cells = 2;

// Distances are mean squares, over the noise's variance.
struct Tuning {
  int radius;
  int spacing;
  // A candidate has its full weight up to this distance, and none from `unlike` on.
  double alike;
  double unlike;
  double gain;
  double centre_gain;
};

// A search for the best PSNR on camera footage and animation, with noise of 3 to 16 levels, gave these. Two
// noisy copies of a patch are 2 apart. The previous frame has little noise left, so it is nearer and counts
// more.
constexpr Tuning without_previous{4, 1, 2, 7.5, 1, 1};
constexpr Tuning in_current{2, 1, 1.6, 8.2, 0.85, 1};
constexpr Tuning in_previous{1, 1, 0.75, 3.95, 2.75, 6.5};
constexpr Tuning in_next{1, 1, 2.5, 8.5, 0.6, 1};
// Heavy noise leaves blotches in smooth areas, which are wider than the other candidates reach. Under lighter
// noise these would cost half as much time again, and gain next to nothing.
constexpr Tuning far_in_current{2, 3, 2.3, 5.4, 0.42, 0};
constexpr double heavy_noise = 5 << (working_bits - 8);

Weighing weighing_of(const Tuning& tuning, double variance) {
  constexpr int patch_pixels = 36;
  // A weight must fit a short, and the sum of all weighed samples an int.
  constexpr double unit_weight = 1024;
  const double way = tuning.unlike - tuning.alike;
  return {tuning.radius,
          tuning.spacing,
          static_cast<float>(tuning.unlike / way),
          static_cast<float>(1 / (way * variance * patch_pixels)),
          static_cast<float>(tuning.gain * unit_weight),
          static_cast<float>(tuning.centre_gain * unit_weight)};
}

}  // namespace

Weighings weighings_for(const Likenesses& frames, double noise, DenoiseStrength strength, bool chroma) {
  // A strength is a guess at more noise or less. Chroma has less detail to lose.
  constexpr std::array strength_factors{0.75, 1.0, 1.4};
  constexpr double chroma_factor = 1.1;
  const double assumed =
      noise * strength_factors.at(static_cast<std::size_t>(strength)) * (chroma ? chroma_factor : 1);
  const double variance = assumed * assumed;
  return {weighing_of(frames.previous ? in_current : without_previous, variance),
          frames.previous ? weighing_of(in_previous, variance) : Weighing{},
          frames.next ? weighing_of(in_next, variance) : Weighing{},
          frames.previous && noise > heavy_noise ? weighing_of(far_in_current, variance) : Weighing{}};
}

Image non_local_means(const Plane& plane, const Likenesses& frames, const Weighings& weighings) {
  const Shape shape = plane.image.shape();
  const graph::Task task = [shape, depth = plane.depth, weighings](runtime::Device& device,
                                                                   std::span<const graph::Surface> inputs) {
    graph::Spans spans = graph::spans_for(device, 2);
    spans.most_items = 128;
    const graph::Surface result = graph::allocate(device, shape);
    runtime::Program program = start_working_program(device, "non_local_means", spans);
    program.define("SAMPLE", graph::cl_type(shape.type))
        .define("TILE_WIDTH", tile_width)
        .define("TILE_HEIGHT", tile_height)
        .define("STACK", stacked_cells)
        .add(kernels::patches)
        .add(spans.on_cpu() ? kernels::means_in_tiles : kernels::means_in_cells);
    std::array<int, 4> radii{};
    std::array<int, 4> spacings{};
    std::ranges::transform(weighings, radii.begin(), &Weighing::radius);
    std::ranges::transform(weighings, spacings.begin(), &Weighing::spacing);
    runtime::Arguments arguments(inputs[0], inputs[1], inputs[2].buffer, inputs[3].buffer, result,
                                 graph::size_of(shape), depth, radii, spacings);
    for (const Weighing& each : weighings)
      arguments.add(std::array{each.bias, each.slope, each.gain, each.centre_gain});
    const Shape stacks = with_size(shape, shape.width, divide_up(shape.height, 2 * stacked_cells));
    device.launch(program, graph::span_grid(device, spans, stacks), arguments);
    return result;
  };
  return graph::make_image("denoise", shape, task,
                           {graph::with_slack(plane.image), frames.current,
                            frames.previous.value_or(frames.current), frames.next.value_or(frames.current)});
}

Image denoise_plane(const Plane& plane, const Likenesses& frames, double noise, DenoiseStrength strength,
                    bool chroma) {
  // Rounding to 8 bits alone makes more than this.
  constexpr double faintest = 0.25 * (1 << (working_bits - 8));
  if (noise < faintest) return plane.image;
  return non_local_means(plane, frames, weighings_for(frames, noise, strength, chroma));
}

}  // namespace pixkiln::denoising
