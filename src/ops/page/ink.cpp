#include "ops/page/ink.hpp"

#include <cmath>

#include "base/layout.hpp"
#include "ops/binary/forest.hpp"
#include "ops/page/decide_ink.cl.hpp"
#include "ops/page/ink_levels.cl.hpp"
#include "ops/page/paper.hpp"
#include "ops/page/survey_ink.cl.hpp"
#include "ops/page/weigh_edges.cl.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln::page {
namespace {

// The `Levels` of ink_levels.cl.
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

Shape bits_of(const Shape& shape) {
  return with_samples(shape, 1, Sample::bit);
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
  const Shape by_band{3, cells_of(flat.shape(), shift).height, 1, Sample::i32};
  const graph::Tasks tasks = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const Shape& shape = inputs[0].shape;
    std::vector results{graph::allocate_zeroed(device, by_band), graph::allocate(device, bits_of(shape))};
    launch_on_bands(device, "survey_ink", {kernels::ink_levels, kernels::survey_ink}, shape, shift,
                    runtime::Arguments(inputs[0], graph::size_of(shape), int{shift}, kernel_levels(levels, 1),
                                       results[0], results[1]));
    return results;
  };
  const std::vector<Image> found =
      graph::make_images("survey", {by_band, bits_of(flat.shape())}, tasks, {flat});
  const Download fetched(found[0]);
  const PixelView bands = fetched.pixels();
  std::array<double, 3> totals{};
  for (int band = 0; band < bands.shape.height; ++band) {
    for (std::size_t i = 0; i < totals.size(); ++i) totals.at(i) += bands.row<std::uint32_t>(band)[i];
  }
  const auto [ink, outline, steepness] = totals;
  return {found[1], outline < least_outline ? std::nullopt : std::optional(2 * staircase * ink / outline),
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
  // The edges of a crisp page are one pixel wide, so it takes more of them to tell their level.
  const int shift = cell_shift((levels.grain == 1 ? 2.7 : 0.8) * stroke);
  const Shape bits = bits_of(flat.shape());
  const graph::Tasks tasks = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const graph::Surface edges =
        graph::allocate(device, with_samples(cells_of(bits, shift), 2, Sample::f32), graph::Packing::planar);
    runtime::Arguments arguments(inputs[0], graph::size_of(bits), shift, kernel_levels(levels, steepness),
                                 edges);
    launch_on_bands(device, "weigh_edges", {kernels::ink_levels, kernels::weigh_edges}, bits, shift,
                    arguments);
    std::vector results{graph::allocate(device, bits), graph::allocate(device, bits)};
    launch_on_bands(device, "decide_ink", {kernels::ink_levels, kernels::decide_ink}, bits, shift,
                    arguments.add(results[0], results[1]));
    return results;
  };
  const std::vector<Image> marks_and_seeds = graph::make_images("find_ink", {bits, bits}, tasks, {flat});
  return binary::pick_components(marks_and_seeds[1], marks_and_seeds[0], {.min_area = least_area(stroke)});
}

}  // namespace pixkiln::page
