#include "ops/frames/samples.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "ops/frames/colour_matrix.cl.hpp"
#include "ops/frames/dither_pattern.cl.hpp"
#include "ops/frames/requantise.cl.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::frames {
namespace {

Image dither_pattern_for(const Image& image) {
  return graph::make_image(image.node()->device, "dither", with_samples(image.shape(), 1, Sample::f32),
                           graph::Step{.text = kernels::dither_pattern, .knows_place = true});
}

Image linear_step(const Image& image, double scale, double offset, const Coding& to, bool dither) {
  graph::Step step{.text = kernels::requantise,
                   .macros = {{"DITHERED", dither ? "1" : "0"}},
                   .scalars = {{"float", static_cast<float>(scale)},
                               {"float", static_cast<float>(offset)},
                               {"float", static_cast<float>(to.highest())}},
                   .mixes_channels = false};
  std::vector<Image> inputs{image};
  if (dither) inputs.push_back(dither_pattern_for(image));
  return graph::make_image("requantise", with_samples(image.shape(), image.channels(), to.type()),
                           std::move(step), inputs);
}

constexpr Matrix3 identity_matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

// The shares of red, green and blue in luma.
std::array<double, 3> luma_shares(const FrameFormat& format) {
  const auto shares = [](double red, double blue) { return std::array{red, 1 - red - blue, blue}; };
  switch (matrix_of(format)) {
    case ColourMatrix::bt601:
      return shares(0.299, 0.114);
    case ColourMatrix::bt709:
      return shares(0.2126, 0.0722);
    case ColourMatrix::bt2020:
      return shares(0.2627, 0.0593);
    case ColourMatrix::smpte240m:
      return shares(0.212, 0.087);
    case ColourMatrix::fcc:
      return shares(0.3, 0.11);
    default:
      throw ArgumentError(
          fmt::format("colours cannot be converted from or to matrix {} of H.273; keep the clip's matrix, or "
                      "override its tag",
                      static_cast<int>(format.matrix)));
  }
}

}  // namespace

Matrix3 to_rgb(const FrameFormat& format) {
  if (layout_of(format.pixels).family == ColourFamily::rgb) return identity_matrix;
  const auto [r, g, b] = luma_shares(format);
  return {{{1, 0, 2 - 2 * r}, {1, -b * (2 - 2 * b) / g, -r * (2 - 2 * r) / g}, {1, 2 - 2 * b, 0}}};
}

Matrix3 from_rgb(const FrameFormat& format) {
  if (layout_of(format.pixels).family == ColourFamily::rgb) return identity_matrix;
  const auto [r, g, b] = luma_shares(format);
  return {{{r, g, b}, {r / (2 * b - 2), g / (2 * b - 2), 0.5}, {0.5, g / (2 * r - 2), b / (2 * r - 2)}}};
}

Point side_of(ChromaSiting siting) {
  constexpr std::array<Point, 6> sides{{{-1, 0}, {0, 0}, {-1, -1}, {0, -1}, {-1, 1}, {0, 1}}};
  return sides.at(static_cast<std::size_t>(siting));
}

double Coding::zero() const {
  if (depth == 0) return 0;
  return (chroma ? 128 : full_range ? 0 : 16) << (depth - 8);
}

double Coding::extent() const {
  if (depth == 0) return 1;
  return full_range ? highest() : (chroma ? 224 : 219) << (depth - 8);
}

Coding coding_of(const FrameFormat& format, bool chroma) {
  return {layout_of(format.pixels).depth, has_full_range(format), chroma};
}

Image requantise(const Image& image, const Coding& from, const Coding& to, bool dither) {
  if (from == to && image.type() == to.type()) return image;
  const double scale = to.extent() / from.extent();
  return linear_step(image, scale, to.zero() - scale * from.zero(), to, dither);
}

Image blank_like(const Image& image, const Coding& coding) {
  return linear_step(image, 0, coding.zero(), coding, false);
}

Channels change_matrix(const Channels& channels, const FrameFormat& from, const FrameFormat& to) {
  const Matrix3 first = to_rgb(from);
  const Matrix3 second = from_rgb(to);
  const Image pixels = merge(channels);
  const auto rows = [&](int start, int count) {
    graph::Step step{kernels::colour_matrix};
    for (int i = 0; i < 3; ++i) {
      const auto& mix = second.at((start + i) % 3);
      std::array<float, 4> row{};
      for (int k = 0; k < 3; ++k)
        row.at(k) =
            static_cast<float>(mix[0] * first[0].at(k) + mix[1] * first[1].at(k) + mix[2] * first[2].at(k));
      step.scalars.emplace_back("float4", row);
    }
    return graph::make_image("matrix", with_samples(pixels.shape(), count, Sample::f32), std::move(step),
                             {pixels});
  };
  if (layout_of(to.pixels).family == ColourFamily::rgb) return {rows(0, 3)};
  return {rows(0, 1), rows(1, 2)};
}

Image rgb_floats(const Frame& frame) {
  Channels channels = unpack(frame);
  for (std::size_t i = 0; i < channels.size(); ++i)
    channels[i] = requantise(channels[i], coding_of(frame.format(), i > 0), {});
  return change_matrix(channels, frame.format(), {PixelFormat::gbrp})[0];
}

}  // namespace pixkiln::frames
