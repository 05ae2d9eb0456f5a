#include "ops/fusion/aligner.hpp"

#include <fmt/format.h>

#include "ops/fusion/registration.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/blur.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/pyramid.hpp"

namespace pixkiln::fusion {
namespace {

// Detail over its own local strength, so that a dark shot and a bright one look alike. Clipped parts have
// none.
Image features_in(const Image& greys, const std::optional<Image>& presence) {
  constexpr double fine_sigma = 1;
  constexpr double coarse_sigma = 2.5;
  // Weaker detail is taken for noise, and stays weak.
  constexpr double noise = 0.3 / 255;
  constexpr double strength = 32;
  const Image detail = gaussian_blur(greys, {fine_sigma}) - gaussian_blur(greys, {coarse_sigma});
  detail.evaluate();
  Image features = detail / sqrt(gaussian_blur(detail * detail, {coarse_sigma}) + noise * noise);
  // The rim of a gap does not move with the scene.
  constexpr double nearly_whole = 0.99;
  if (presence) features = select(gaussian_blur(*presence, {coarse_sigma}) > nearly_whole, features, 0.0);
  Image bytes = convert(features, {.scale = strength, .offset = no_feature});
  bytes.evaluate();
  return bytes;
}

Features features_of(const Measures& shot) {
  // Thousands of tiles place a shot well within a pixel of its full size.
  constexpr std::int64_t most_pixels = 1 << 20;
  constexpr int longest_at_top = 128;
  constexpr int shortest_halved = 2 * (2 * tile_side + 2);
  Image greys = shot.grey();
  std::optional<Image> presence = shot.presence();
  const auto halve = [&] {
    greys = pyramid_down(greys);
    greys.evaluate();
    if (presence) presence = pyramid_down(*presence);
  };
  Features features;
  for (;; halve()) {
    const auto [shorter, longer] = std::minmax({greys.width(), greys.height()});
    const bool is_top = longer <= longest_at_top || shorter < shortest_halved;
    if (std::int64_t{shorter} * longer > most_pixels && !is_top) {
      ++features.halvings;
      continue;
    }
    features.levels.push_back(features_in(greys, presence));
    if (is_top) break;
  }
  halve();
  features.thumbnail = std::make_shared<HostImage>(download(features_in(greys, presence)));
  return features;
}

Similarity enlarged(const Similarity& motion, int doublings) {
  return {motion.factor, motion.shift * std::ldexp(1.0, doublings)};
}

// By chance, about one tile in a hundred agrees.
bool is_convincing(const Refinement& found) {
  constexpr int least_tiles = 4;
  constexpr double least_share = 0.15;
  // A few tiles in a large picture say nothing of the rest.
  constexpr double least_share_of_all = 0.02;
  return found.agreeing >=
         std::max({1.0 * least_tiles, least_share * found.comparable, least_share_of_all * found.tiles});
}

// From the coarsest level down, for as long as the shots have detail in common.
Alignment follow_down(const Features& anchor, const Features& shot, const Similarity& guess) {
  // A level with fewer tiles can agree by the fit's own doing.
  constexpr int enough_tiles = 100;
  // In pixels of a level. Defocus stays below it, except at the finest.
  constexpr double most_misfit = 0.3;
  std::optional<Similarity> to_shot;
  bool fits_everywhere = true;
  Similarity motion = guess;
  for (int level = static_cast<int>(shot.levels.size()) - 1; level >= 0; --level) {
    motion = enlarged(motion, 1);
    const Refinement found = refine_motion(anchor.levels[level], shot.levels[level], motion);
    if (!is_convincing(found) && to_shot) break;
    motion = found.motion;
    if (!is_convincing(found)) continue;
    if (level > 0 && found.misfit > most_misfit) fits_everywhere = false;
    if (found.tiles >= enough_tiles || level == 0)
      to_shot = enlarged(motion, level + shot.halvings).after(anchor.to_shot);
  }
  if (!to_shot) return {.trouble = "cannot be aligned: it has too little in common with the shots before it"};
  if (fits_everywhere) return {to_shot};
  return {to_shot, "cannot be aligned in all parts: it differs by more than a shift, turn and scale"};
}

}  // namespace

Alignment Aligner::align(const Measures& shot) {
  Features features = features_of(shot);
  if (anchors_.empty()) {
    anchors_.push_back(std::move(features));
    return {};
  }
  std::vector<std::pair<Guess, const Features*>> guesses;
  guesses.reserve(anchors_.size());
  for (const Features& anchor : anchors_)
    guesses.emplace_back(search_motion(*anchor.thumbnail, *features.thumbnail), &anchor);
  std::ranges::stable_sort(guesses, std::greater(), [](const auto& each) { return each.first.score; });
  Alignment alignment;
  for (const auto& [guess, anchor] : guesses) {
    alignment = follow_down(*anchor, features, guess.motion);
    if (alignment.to_shot) break;
  }
  if (!alignment.to_shot) return alignment;
  features.to_shot = *alignment.to_shot;
  anchors_.resize(2);
  anchors_.back() = std::move(features);

  // Resampling would only soften a shot from a tripod.
  constexpr double still_pixels = 0.1;
  const Image& finest = anchors_[0].levels[0];
  const std::complex<double> corner =
      std::complex<double>(finest.width(), finest.height()) * std::ldexp(1.0, anchors_[0].halvings);
  const auto [factor, shift] = *alignment.to_shot;
  if (std::max(std::abs(shift), std::abs((factor - 1.0) * corner + shift)) < still_pixels)
    alignment.to_shot.reset();
  return alignment;
}

}  // namespace pixkiln::fusion
