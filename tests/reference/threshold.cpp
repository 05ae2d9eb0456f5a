#include <algorithm>
#include <cstring>

#include "tests/reference/operations.hpp"

namespace pixkiln::reference {
namespace {

struct Split {
  int level = -1;
  double dark = 0;
};

Split best_split(const std::int32_t* counts) {
  Split best;
  double best_score = -1;
  for (int level = 0; level < 255; ++level) {
    double dark = 0;
    double bright = 0;
    double dark_sum = 0;
    double bright_sum = 0;
    for (int value = 0; value < 256; ++value) {
      (value <= level ? dark : bright) += counts[value];
      (value <= level ? dark_sum : bright_sum) += 1.0 * value * counts[value];
    }
    if (dark == 0 || bright == 0) continue;
    const double gap = bright_sum / bright - dark_sum / dark;
    if (const double score = gap * (gap * dark * bright); score > best_score) {
      best_score = score;
      best = {level, dark};
    }
  }
  return best;
}

}  // namespace

HostImage histogram(const PixelView& pixels) {
  const int channels = pixels.shape.channels;
  HostImage counts(Shape{256, channels, 1, Sample::i32});
  std::memset(counts.row(0), 0, counts.stride() * channels);
  for (int y = 0; y < pixels.shape.height; ++y) {
    for (int x = 0; x < pixels.shape.width; ++x) {
      for (int c = 0; c < channels; ++c) ++counts.row<std::int32_t>(c)[pixels.row(y)[x * channels + c]];
    }
  }
  return counts;
}

HostImage threshold(const PixelView& pixels, std::span<const Threshold> per_channel) {
  return paint({pixels.shape.width, pixels.shape.height, 1, Sample::bit}, [&](int x, int y, int) {
    bool ink = false;
    for (int c = 0; c < pixels.shape.channels; ++c) {
      const bool dark = pixels.row(y)[x * pixels.shape.channels + c] <= per_channel[c].level;
      ink = ink || per_channel[c].ink == (dark ? Ink::dark : Ink::bright);
    }
    return ink ? 1 : 0;
  });
}

HostImage otsu(const PixelView& pixels) {
  const HostImage counts = histogram(pixels);
  const double total = 1.0 * pixels.shape.width * pixels.shape.height;
  std::vector<Threshold> thresholds;
  std::vector<double> majorities;
  std::vector<Ink> minorities;
  for (int c = 0; c < pixels.shape.channels; ++c) {
    const auto [level, dark] = best_split(counts.row<std::int32_t>(c));
    Threshold& chosen = thresholds.emplace_back(Threshold{level, Ink::none});
    if (level >= 0 && dark > 0.75 * total) chosen.ink = Ink::bright;
    if (level >= 0 && dark < 0.25 * total) chosen.ink = Ink::dark;
    majorities.push_back(level < 0 ? 0 : std::max(dark, total - dark));
    minorities.push_back(dark < total / 2 ? Ink::dark : Ink::bright);
  }
  // A channel that has decided has the greatest majority too, and would decide the same here.
  const auto clearest = std::max_element(majorities.begin(), majorities.end()) - majorities.begin();
  thresholds[clearest].ink = minorities[clearest];
  return reference::threshold(pixels, thresholds);
}

}  // namespace pixkiln::reference
