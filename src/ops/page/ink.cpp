#include "ops/page/ink.hpp"

#include <cmath>

#include "base/layout.hpp"
#include "ops/binary/forest.hpp"
#include "ops/page/find_ink.cl.hpp"
#include "ops/page/paper.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln::page {
namespace {

enum class InkStage { survey, weigh, decide };

// The `Levels` of find_ink.cl.
std::array<float, 8> kernel_levels(const Levels& levels, double steepness) {
  // This far from the paper's grain, a pale mark is no accident.
  const double crisp = 18.0 * levels.grain;
  const double faintest = std::max(3.0 * levels.grain, std::min(0.65 * levels.level, crisp));
  const double certain =
      std::min({1.1 * levels.ink, 0.6 * levels.paper, std::max(2.2 * crisp, 0.5 * levels.level)});
  const auto single = [](double value) { return static_cast<float>(value); };
  return {single(levels.paper),
          single(levels.level),
          single(std::min<double>(faintest, levels.paper)),
          single(levels.noise),
          single(std::max<double>(certain, levels.noise)),
          single(std::max<double>(crisp, levels.noise)),
          single(steepness)};
}

// Noise falls off steeply from the paper, while the edges of ink fill all darknesses about evenly.
int end_of_noise(const Counts& counts, int paper, int grain) {
  constexpr int least_contrast = 14;
  const int step = std::max(grain, 2);
  const auto pixels_from = [&](int darkness) {
    return counts.between(paper - darkness - step + 1, paper - darkness);
  };
  int darkness = std::max(3 * grain, least_contrast);
  while (darkness < paper && pixels_from(darkness + step) < 0.55 * pixels_from(darkness)) ++darkness;
  return darkness;
}

int least_area(double stroke) {
  return static_cast<int>(std::ceil(0.25 * stroke * stroke));
}

graph::Surface allocate_bits(runtime::Device& device, const Shape& shape) {
  return graph::allocate(device, with_samples(shape, 1, Sample::bit));
}

}  // namespace

Levels find_levels(const Image& flat) {
  const Counts counts{Download(histogram(flat))};
  // The bright half of the paper has no ink in it.
  Levels levels{.paper = std::max(counts.quantile(0.55), 1)};
  levels.grain = std::max(counts.quantile(0.86) - levels.paper, 1);
  levels.noise = end_of_noise(counts, levels.paper, levels.grain);
  // With little ink, Otsu's level splits the paper.
  const int otsu = otsu_level(counts.by_value());
  levels.level = std::max(otsu < 0 ? 0 : levels.paper - otsu - 1, levels.noise);
  const int palest = levels.paper - levels.level - 1;
  levels.ink = levels.paper - counts.mean(palest);
  // A few pixels just past the noise are more of it.
  if (levels.ink < 1.35 * levels.noise && counts.between(0, palest) < 2e-4 * counts.between(0, 255))
    levels.level = levels.noise = levels.paper;
  levels.level = std::min(std::max(levels.level, static_cast<int>(levels.ink / 2)), levels.paper);
  return levels;
}

Survey survey(const Image& flat, const Levels& levels) {
  constexpr int shift = 3;
  constexpr double least_outline = 200;
  // An outline in steps along the axes is about this much longer than the stroke's two sides.
  constexpr double staircase = 1.2;
  const runtime::DevicePtr& device = flat.node()->device;
  const graph::Surface bits = allocate_bits(*device, flat.shape());
  const graph::Surface by_band =
      graph::allocate_zeroed(*device, {3, cells_of(flat.shape(), shift).height, 1, Sample::i32});
  launch_on_bands(*device, "find_ink", kernels::find_ink, flat.shape(), shift,
                  runtime::Arguments(InkStage::survey, graph::evaluate(flat), graph::size_of(flat.shape()),
                                     shift, kernel_levels(levels, 1), by_band, bits, bits));
  const Download fetched(graph::from_surface(device, by_band));
  const PixelView bands = fetched.pixels();
  std::array<double, 3> totals{};
  for (int band = 0; band < bands.shape.height; ++band) {
    for (std::size_t i = 0; i < totals.size(); ++i) totals.at(i) += bands.row<std::uint32_t>(band)[i];
  }
  const auto [ink, outline, steepness] = totals;
  return {graph::from_surface(device, bits, flat.metadata()),
          outline < least_outline ? std::nullopt : std::optional(2 * staircase * ink / outline),
          outline == 0 ? levels.level : std::max(steepness / outline, 1.0)};
}

std::optional<double> stroke_without_specks(const Survey& found) {
  constexpr double thin = 3;
  if (found.stroke.value_or(thin) >= thin) return found.stroke;
  return survey(eight_bit(without_specks(found.bits, thin)), {}).stroke;
}

Image without_specks(const Image& bits, double stroke) {
  return filter_components(bits, {.min_area = least_area(stroke)});
}

Image find_ink(const Image& flat, const Levels& levels, double steepness, double stroke) {
  const runtime::DevicePtr& device = flat.node()->device;
  // The edges of a crisp page are one pixel wide, so it takes more of them to tell their level.
  const int shift = cell_shift((levels.grain == 1 ? 2.7 : 0.8) * stroke);
  const graph::Surface weights = graph::allocate(
      *device, with_samples(cells_of(flat.shape(), shift), 2, Sample::f32), graph::Packing::planar);
  const graph::Surface marks = allocate_bits(*device, flat.shape());
  const graph::Surface seeds = allocate_bits(*device, flat.shape());
  for (const InkStage stage : {InkStage::weigh, InkStage::decide}) {
    launch_on_bands(*device, "find_ink", kernels::find_ink, flat.shape(), shift,
                    runtime::Arguments(stage, graph::evaluate(flat), graph::size_of(flat.shape()), shift,
                                       kernel_levels(levels, steepness), weights, marks, seeds));
  }
  return binary::pick_components(graph::from_surface(device, seeds),
                                 graph::from_surface(device, marks, flat.metadata()),
                                 {.min_area = least_area(stroke)});
}

}  // namespace pixkiln::page
