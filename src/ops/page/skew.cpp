// Lines of text are sharpest, in the sums along rows, when the rows slant as they do (Postl, 1986).
#include "ops/page/skew.hpp"

#include <cmath>
#include <numbers>

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "ops/page/count_outline.cl.hpp"
#include "ops/page/project_outline.cl.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::page {
namespace {

// Somewhat past the 15 that are promised, so that a peak there has two sides.
constexpr double widest_degrees = 16.4;

double slope_at(double degrees) {
  return std::tan(degrees * std::numbers::pi / 180);
}

// The outline of a page's ink, summed along slanted rows of cells.
class RowProfiles {
 public:
  RowProfiles(const Image& bits, graph::Int2 cell)
      : cell_(cell),
        rows_(divide_up(bits.height(), cell[1])),
        margin_(static_cast<int>((bits.width() + cell[0]) / 2.0 / cell[1] * slope_at(widest_degrees + 1)) +
                2),
        counts_(count_outline(bits)) {}

  [[nodiscard]] std::vector<double> sharpness(const std::vector<double>& angles) const {
    std::vector<float> slopes(angles.size());
    std::ranges::transform(angles, slopes.begin(), [&](double degrees) {
      return static_cast<float>(-slope_at(degrees) * cell_[0] / cell_[1]);
    });
    const Shape shape{rows_ + 2 * margin_, static_cast<int>(angles.size()), 1, Sample::f32};
    const Download fetched(project_outline(shape, std::move(slopes)));
    std::vector<double> scores(shape.height);
    for (int angle = 0; angle < shape.height; ++angle) {
      const auto* sums = fetched.pixels().row<float>(angle);
      for (int y = 2; y < shape.width; ++y) scores[angle] += std::pow(sums[y] - sums[y - 2], 2);
    }
    return scores;
  }

 private:
  [[nodiscard]] Image count_outline(const Image& bits) const {
    const Shape cells{rows_, divide_up(bits.width(), cell_[0])};
    const Shape shape{rows_ + 4 * margin_ + 2 * widest_span, cells.height, 1, Sample::u16};
    const graph::Task task = [=, cell = cell_, margin = margin_](runtime::Device& device,
                                                                 std::span<const graph::Surface> inputs) {
      const graph::Spans spans = graph::spans_for(device, 1);
      graph::Surface counts = graph::allocate_zeroed(device, shape);
      device.launch(graph::start_program(device, "count_outline", spans).add(kernels::count_outline),
                    graph::span_grid(device, spans, cells),
                    runtime::Arguments(inputs[0], graph::size_of(inputs[0].shape), cell, margin,
                                       graph::size_of(cells), counts));
      return counts;
    };
    return graph::make_image("find_skew", shape, task, {bits});
  }

  [[nodiscard]] Image project_outline(const Shape& shape, std::vector<float> slopes) const {
    const graph::Task task = [shape, slopes = std::move(slopes), margin = margin_](
                                 runtime::Device& device, std::span<const graph::Surface> inputs) {
      const graph::Spans spans = graph::spans_for(device, 1);
      graph::Surface profiles = graph::allocate(device, shape);
      device.launch(graph::start_program(device, "project_outline", spans).add(kernels::project_outline),
                    graph::span_grid(device, spans, shape),
                    runtime::Arguments(inputs[0], inputs[0].shape.height, margin,
                                       runtime::copy_to_device(device, std::as_bytes(std::span(slopes))),
                                       graph::size_of(shape), profiles));
      return profiles;
    };
    return graph::make_image("find_skew", shape, task, {counts_});
  }

  graph::Int2 cell_;
  int rows_;
  /// No strip is shifted by as much.
  int margin_;
  Image counts_;
};

std::vector<double> angles_around(double centre, double step, int reach) {
  std::vector<double> angles;
  for (int i = -reach; i <= reach; ++i) angles.push_back(centre + i * step);
  return angles;
}

// In steps from the middle, by a parabola through the best score and its neighbours.
double peak_of(const std::vector<double>& scores) {
  const auto best = std::ranges::max_element(scores);
  const auto place = static_cast<double>(best - scores.begin()) - static_cast<double>(scores.size() - 1) / 2;
  if (best == scores.begin() || best == scores.end() - 1) return place;
  return place + (best[1] - best[-1]) / (2 * (2 * best[0] - best[-1] - best[1]));
}

}  // namespace

Skew skew_of_bits(const Image& bits) {
  constexpr double least_confidence = 2;
  constexpr double sweep_step = 0.4;
  const Image page = graph::in_whole_words(bits);
  const int strip = page.width() < 1400 ? 8 : page.width() < 3600 ? 16 : 32;
  const int coarse_rows = std::clamp(page.width() / 700, 1, 512);

  std::vector<double> sweep =
      RowProfiles(page, {strip, coarse_rows})
          .sharpness(
              angles_around(0, sweep_step, static_cast<int>(std::lround(widest_degrees / sweep_step))));
  const double best = std::ranges::max(sweep);
  if (best == 0) return {};
  const double rough = peak_of(sweep) * sweep_step;
  const auto middle = sweep.begin() + std::ssize(sweep) / 2;
  std::ranges::nth_element(sweep, middle);
  const double confidence = best / *middle;
  if (confidence < least_confidence || std::abs(rough) > widest_degrees - sweep_step)
    return {std::nullopt, confidence};

  constexpr double fine_step = 0.08;
  const RowProfiles fine(page, {strip, divide_up(coarse_rows, 4)});
  const double degrees = rough + peak_of(fine.sharpness(angles_around(rough, fine_step, 6))) * fine_step;
  // A few words hardly tell one small angle from another, and a page is more likely straight than not.
  const std::vector<double> level_and_tilted = fine.sharpness({0, degrees});
  return {level_and_tilted[0] > 0.985 * level_and_tilted[1] ? 0 : degrees, confidence};
}

}  // namespace pixkiln::page
