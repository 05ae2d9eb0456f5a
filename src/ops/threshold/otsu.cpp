#include <cmath>
#include <numeric>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/threshold/counts.hpp"
#include "ops/threshold/levels.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln {
namespace {

int best_level(std::span<const std::int32_t> counts) {
  const auto values = static_cast<int>(counts.size());
  double pixels = 0;
  double total = 0;
  for (int value = 0; value < values; ++value) {
    pixels += counts[value];
    total += static_cast<double>(value) * counts[value];
  }
  int best = -1;
  double best_score = 0;
  double dark = 0;
  double dark_total = 0;
  for (int level = 0; level < values - 1; ++level) {
    dark += counts[level];
    dark_total += static_cast<double>(level) * counts[level];
    const double bright = pixels - dark;
    if (dark == 0 || bright == 0) continue;
    const double gap = (total - dark_total) / bright - dark_total / dark;
    // The order of these products decides ties, and is Tesseract's.
    const double score = gap * ((gap * dark) * bright);
    if (best < 0 || score > best_score) {
      best = level;
      best_score = score;
    }
  }
  return best;
}

// Tesseract's choice of ink. The levels count bins.
std::vector<Threshold> best_thresholds(const std::vector<thresholding::Counts>& histograms) {
  std::vector<Threshold> thresholds(histograms.size());
  bool decided = false;
  // Where no channel has a clear majority, the one with the largest decides alone.
  Threshold* fallback = nullptr;
  Ink fallback_ink = Ink::none;
  std::int64_t largest_majority = 0;
  for (std::size_t channel = 0; channel < histograms.size(); ++channel) {
    const thresholding::Counts& counts = histograms[channel];
    const std::int64_t pixels = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
    Threshold& chosen = thresholds[channel] = {best_level(counts), Ink::none};
    if (chosen.level < 0) continue;
    const std::int64_t dark =
        std::accumulate(counts.begin(), counts.begin() + chosen.level + 1, std::int64_t{0});
    const Ink minority = 2 * dark < pixels ? Ink::dark : Ink::bright;
    const std::int64_t majority = std::max(dark, pixels - dark);
    if (4 * majority > 3 * pixels) {
      chosen.ink = minority;
      decided = true;
    } else if (majority > largest_majority) {
      fallback = &chosen;
      fallback_ink = minority;
      largest_majority = majority;
    }
  }
  if (!decided && fallback != nullptr) fallback->ink = fallback_ink;
  return thresholds;
}

// On the scale of the samples. Where only one value occurs the level is NaN, and nothing is ink.
std::vector<ThresholdOptions> best_levels(const Image& image) {
  const bool by_value = sample_bytes(image.type()) <= 2;
  const thresholding::Range range = by_value ? thresholding::Range{} : thresholding::finite_range(image);
  const std::vector<thresholding::Counts> histograms =
      by_value ? thresholding::count_values(image)
               : thresholding::count_in_bins(image, range, thresholding::most_bins);
  std::vector<ThresholdOptions> levels;
  for (const auto [bin, ink] : best_thresholds(histograms)) {
    double level = bin < 0 ? NAN : facts_of(image.type()).lowest + bin;
    if (!by_value && bin >= 0) {
      // Halfway to the next bin that is not empty, so that no rounding puts a value on the wrong side.
      const thresholding::Counts& counts = histograms[levels.size()];
      const auto next =
          std::find_if(counts.begin() + bin + 1, counts.end(), std::identity()) - counts.begin();
      level =
          std::lerp(range.low, range.high, static_cast<double>(bin + 1 + next) / 2 / thresholding::most_bins);
    }
    levels.push_back({level, ink});
  }
  return levels;
}

}  // namespace

int otsu_level(std::span<const std::int32_t, 256> counts) {
  return best_level(counts);
}

std::vector<Threshold> otsu_thresholds(const Image& image) {
  graph::require_type("otsu", image, {Sample::u8});
  return best_thresholds(thresholding::count_values(image));
}

std::vector<double> otsu_levels(const Image& image) {
  graph::require_type("otsu_levels", image, any_number);
  std::vector<double> levels;
  for (const ThresholdOptions& best : best_levels(image)) levels.push_back(best.level);
  return levels;
}

PIXKILN_OPERATION(otsu, OtsuOptions) {
  declare.help("To bits, at the level that best parts dark from bright. u8 gives Tesseract's bits.");
  declare.input("image", any_type);
  declare.choice("ink", &OtsuOptions::ink, "The side that becomes ink. By default the smaller one",
                 {"dark", "bright"});
  declare.example("");
  declare.calls(otsu_with);
}

Image otsu(const Image& image) {
  return otsu_with(image, {});
}

Image otsu_with(const Image& image, const OtsuOptions& options) {
  otsu_declaration().check(image, options);
  if (image.type() == Sample::bit) return image;
  const auto at_best_levels = [options](const std::vector<Image>& inputs) {
    std::vector<ThresholdOptions> levels = best_levels(inputs[0]);
    if (options.ink) {
      for (ThresholdOptions& each : levels) each.ink = std::isnan(each.level) ? Ink::none : *options.ink;
      if (has_alpha(inputs[0].shape())) levels.back().ink = Ink::none;
    }
    return thresholding::at_levels(inputs[0], levels);
  };
  return graph::make_later("otsu", with_samples(image.shape(), 1, Sample::bit), {image}, at_best_levels);
}

}  // namespace pixkiln
