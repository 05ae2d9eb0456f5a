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
constexpr double sweep_step = 0.4;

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

  /// A row of sums for each angle.
  [[nodiscard]] Download at(const std::vector<double>& angles) const {
    std::vector<float> slopes(angles.size());
    std::ranges::transform(angles, slopes.begin(), [&](double degrees) {
      return static_cast<float>(-slope_at(degrees) * cell_[0] / cell_[1]);
    });
    const Shape shape{rows_ + 2 * margin_, static_cast<int>(angles.size()), 1, Sample::f32};
    return Download(project_outline(shape, std::move(slopes)));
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

std::vector<double> sharpness_of(const Download& profiles) {
  const PixelView rows = profiles.pixels();
  std::vector<double> scores(rows.shape.height);
  for (int angle = 0; angle < rows.shape.height; ++angle) {
    const auto* sums = rows.row<float>(angle);
    for (int y = 2; y < rows.shape.width; ++y) scores[angle] += std::pow(sums[y] - sums[y - 2], 2);
  }
  return scores;
}

struct Peak {
  /// From the middle score.
  double steps;
  double score;
};

// Of a parabola through the best score and its neighbours.
Peak peak_of(const std::vector<double>& scores) {
  const auto best = std::ranges::max_element(scores);
  const auto place = static_cast<double>(best - scores.begin()) - static_cast<double>(scores.size() - 1) / 2;
  if (best == scores.begin() || best == scores.end() - 1) return {place, *best};
  const double rise = (best[1] - best[-1]) / 2;
  const double shift = rise / (2 * best[0] - best[-1] - best[1]);
  return {place + shift, *best + rise * shift / 2};
}

graph::Int2 sweep_cell(const Image& bits) {
  const int strip = bits.width() < 1400 ? 8 : bits.width() < 3600 ? 16 : 32;
  return {strip, std::clamp(bits.width() / 700, 1, 512)};
}

}  // namespace

SkewSearch::SkewSearch(const Image& bits)
    : bits_(graph::in_whole_words(bits)),
      sweep_(
          RowProfiles(bits_, sweep_cell(bits_))
              .at(angles_around(0, sweep_step, static_cast<int>(std::lround(widest_degrees / sweep_step))))) {
}

Skew SkewSearch::finish() const {
  constexpr double least_confidence = 2;
  std::vector<double> sweep = sharpness_of(sweep_);
  const double best = std::ranges::max(sweep);
  if (best == 0) return {};
  const double rough = peak_of(sweep).steps * sweep_step;
  const auto middle = sweep.begin() + std::ssize(sweep) / 2;
  std::ranges::nth_element(sweep, middle);
  const double confidence = best / *middle;
  if (confidence < least_confidence || std::abs(rough) > widest_degrees - sweep_step)
    return {std::nullopt, confidence};

  constexpr double fine_step = 0.08;
  const auto [strip, rows] = sweep_cell(bits_);
  std::vector<double> angles = angles_around(rough, fine_step, 6);
  angles.push_back(0);
  std::vector<double> scores = sharpness_of(RowProfiles(bits_, {strip, divide_up(rows, 4)}).at(angles));
  const double level = scores.back();
  scores.pop_back();
  const Peak tilted = peak_of(scores);
  // A few words hardly tell one small angle from another, and a page is more likely straight than not.
  constexpr double nearly_as_sharp = 0.985;
  return {level > nearly_as_sharp * tilted.score ? 0 : rough + tilted.steps * fine_step, confidence};
}

}  // namespace pixkiln::page
