#include "pixkiln/threshold.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/threshold/levels.hpp"
#include "ops/threshold/threshold.cl.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {

namespace {

Image threshold_bytes(const Image& image, const std::vector<ThresholdOptions>& levels) {
  constexpr int highest_level = 254;
  std::array<std::uint8_t, 4> flips{};
  std::array<std::uint8_t, 4> limits{};
  for (std::size_t channel = 0; channel < levels.size(); ++channel) {
    const auto [level, ink] = levels[channel];
    if (ink == Ink::none) continue;
    if (level < 0 || level > highest_level) {
      throw ArgumentError(
          fmt::format("threshold: level is '{}', and for u8 must be from 0 to {}", level, highest_level));
    }
    const auto whole = static_cast<int>(level);
    flips.at(channel) = ink == Ink::bright ? 255 : 0;
    limits.at(channel) = static_cast<std::uint8_t>(ink == Ink::bright ? 255 - whole : whole + 1);
  }
  return graph::make_image("threshold", with_samples(image.shape(), 1, Sample::bit),
                           graph::Step{kernels::threshold, {}, {{"uchar4", flips}, {"uchar4", limits}}},
                           {image});
}

}  // namespace

Image thresholding::at_levels(const Image& image, const std::vector<ThresholdOptions>& levels) {
  if (image.type() == Sample::u8) return threshold_bytes(image, levels);
  // Each channel first becomes 255 where it is ink.
  std::vector<Image> sides;
  std::vector<ThresholdOptions> above_zero;
  for (const auto& [level, ink] : levels) {
    const Image channel = reorder(image, {static_cast<int>(sides.size())});
    sides.push_back(ink == Ink::dark ? channel <= level : channel > level);
    above_zero.push_back({0, ink == Ink::none ? ink : Ink::bright});
  }
  return threshold_bytes(merge(sides), above_zero);
}

PIXKILN_OPERATION(threshold, ThresholdOptions) {
  declare.help("To bits: ink where any colour channel is on one side of a level.");
  declare.input("image", any_number);
  Option& level = declare.number("level", &ThresholdOptions::level,
                                 "The brightest value that counts as dark. It may have a fraction");
  // The catalog has always listed it so, and programs may rely on that.
  level.kind = Option::Kind::integer;
  level.python_type = "float";
  level.expected = "a finite number";
  declare.choice("ink", &ThresholdOptions::ink, "The side that becomes ink", {"dark", "bright", "none"});
  declare.pointwise();
  declare.example("level=100");
  declare.calls(threshold_with);
}

Image threshold(const Image& image, std::span<const Threshold> per_channel) {
  threshold_declaration().check(image);
  if (std::ssize(per_channel) != image.channels()) {
    throw ArgumentError(fmt::format("threshold: {} thresholds were given for {}", per_channel.size(),
                                    to_string(image.shape())));
  }
  std::vector<ThresholdOptions> levels;
  for (const auto [level, ink] : per_channel) {
    threshold_declaration().check(levels.emplace_back(ThresholdOptions{static_cast<double>(level), ink}));
  }
  return thresholding::at_levels(image, levels);
}

Image threshold(const Image& image, const Threshold& options) {
  return threshold_with(image, {static_cast<double>(options.level), options.ink});
}

Image threshold_with(const Image& image, const ThresholdOptions& options) {
  threshold_declaration().check(image, options);
  std::vector<ThresholdOptions> levels(image.channels(), options);
  if (has_alpha(image.shape())) levels.back().ink = Ink::none;
  return thresholding::at_levels(image, levels);
}

}  // namespace pixkiln
