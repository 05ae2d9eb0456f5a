#include "pixkiln/threshold.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/threshold/threshold.cl.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

PIXKILN_OPERATION(threshold, Threshold) {
  declare.help("To bits: ink where any colour channel is on one side of a level.");
  declare.input("image", {Sample::u8});
  declare.number("level", &Threshold::level, "The brightest value that counts as dark", 0, 254);
  declare.choice("ink", &Threshold::ink, "The side that becomes ink", {"dark", "bright", "none"});
  declare.pointwise();
  declare.example("level=100");
  declare.calls(threshold);
}

Image threshold(const Image& image, std::span<const Threshold> per_channel) {
  threshold_declaration().check(image);
  if (std::ssize(per_channel) != image.channels()) {
    throw ArgumentError(fmt::format("threshold: {} thresholds were given for {}", per_channel.size(),
                                    to_string(image.shape())));
  }
  std::array<std::uint8_t, 4> flips{};
  std::array<std::uint8_t, 4> limits{};
  for (std::size_t channel = 0; channel < per_channel.size(); ++channel) {
    const auto [level, ink] = per_channel[channel];
    if (ink == Ink::none) continue;
    threshold_declaration().check(per_channel[channel]);
    flips.at(channel) = ink == Ink::bright ? 255 : 0;
    limits.at(channel) = static_cast<std::uint8_t>(ink == Ink::bright ? 255 - level : level + 1);
  }
  return graph::make_image("threshold", with_samples(image.shape(), 1, Sample::bit),
                           graph::Step{kernels::threshold, {}, {{"uchar4", flips}, {"uchar4", limits}}},
                           {image});
}

Image threshold(const Image& image, const Threshold& options) {
  std::vector<Threshold> per_channel(image.channels(), options);
  if (has_alpha(image.shape())) per_channel.back().ink = Ink::none;
  return threshold(image, per_channel);
}

}  // namespace pixkiln
