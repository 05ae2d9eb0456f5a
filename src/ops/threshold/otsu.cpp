#include <numeric>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/threshold/counts.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/point.hpp"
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

// Of u8 or u16, on the scale of its samples.
std::vector<Threshold> best_thresholds(const Image& image) {
  const std::vector<thresholding::Counts> histograms = thresholding::count_values(image);
  const std::int64_t pixels = std::int64_t{image.width()} * image.height();

  std::vector<Threshold> thresholds(image.channels());
  bool decided = false;
  // Where no channel has a clear majority, the one with the largest decides alone.
  Threshold* fallback = nullptr;
  Ink fallback_ink = Ink::none;
  std::int64_t largest_majority = 0;
  for (int channel = 0; channel < image.channels(); ++channel) {
    const thresholding::Counts& counts = histograms[channel];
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

// threshold() takes bytes, so each channel of u16 first becomes 0 or 255, by its side of the level.
Image threshold_deep(const Image& image, std::vector<Threshold> thresholds) {
  std::vector<Image> sides;
  for (int channel = 0; channel < image.channels(); ++channel) {
    sides.push_back(reorder(image, {channel}) > thresholds[channel].level);
    thresholds[channel].level = 0;
  }
  return threshold(merge(sides), thresholds);
}

}  // namespace

int otsu_level(std::span<const std::int32_t, 256> counts) {
  return best_level(counts);
}

std::vector<Threshold> otsu_thresholds(const Image& image) {
  graph::require_type("otsu", image, {Sample::u8});
  return best_thresholds(image);
}

PIXKILN_OPERATION(otsu, NoOptions) {
  declare.help("To bits, by Tesseract's method: the minority becomes ink. All 16 bits of u16 count.");
  declare.input("image", {Sample::bit, Sample::u8, Sample::u16});
  declare.example("");
  declare.calls(otsu);
}

Image otsu(const Image& image) {
  if (image.type() == Sample::bit) return image;
  otsu_declaration().check(image);
  const auto at_best_levels = [](const std::vector<Image>& inputs) {
    const Image& pixels = inputs[0];
    if (pixels.type() == Sample::u16) return threshold_deep(pixels, best_thresholds(pixels));
    return threshold(pixels, best_thresholds(pixels));
  };
  return graph::make_later("otsu", with_samples(image.shape(), 1, Sample::bit), {image}, at_best_levels);
}

}  // namespace pixkiln
