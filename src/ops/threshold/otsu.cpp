#include <numeric>

#include "graph/declaration.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln {

int otsu_level(std::span<const std::int32_t, 256> counts) {
  double pixels = 0;
  double total = 0;
  for (int value = 0; value < 256; ++value) {
    pixels += counts[value];
    total += static_cast<double>(value) * counts[value];
  }
  int best = -1;
  double best_score = 0;
  double dark = 0;
  double dark_total = 0;
  for (int level = 0; level < 255; ++level) {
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

std::vector<Threshold> otsu_thresholds(const Image& image) {
  graph::require_type("otsu", image, {Sample::u8});
  const Download histograms(histogram(image));
  const std::int64_t pixels = std::int64_t{image.width()} * image.height();

  std::vector<Threshold> thresholds(image.channels());
  bool decided = false;
  // Where no channel has a clear majority, the one with the largest decides alone.
  Threshold* fallback = nullptr;
  Ink fallback_ink = Ink::none;
  std::int64_t largest_majority = 0;
  for (int channel = 0; channel < image.channels(); ++channel) {
    const std::span<const std::int32_t, 256> counts(histograms.pixels().row<std::int32_t>(channel), 256);
    Threshold& chosen = thresholds[channel] = {otsu_level(counts), Ink::none};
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

PIXKILN_OPERATION(otsu, NoOptions) {
  declare.help("To bits, exactly as Tesseract thresholds: the minority becomes ink.");
  declare.input("image", {Sample::bit, Sample::u8, Sample::u16});
  declare.example("");
  declare.calls(otsu);
}

Image otsu(const Image& image) {
  if (image.type() == Sample::bit) return image;
  const Image bytes = image.type() == Sample::u16 ? eight_bit(image) : image;
  return threshold(bytes, otsu_thresholds(bytes));
}

}  // namespace pixkiln
