#include <fmt/format.h>

#include <cmath>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/elementwise.hpp"
#include "ops/colour/change_colours.cl.hpp"
#include "ops/colour/colour_spaces.cl.hpp"
#include "ops/colour/nearest_bytes.cl.hpp"
#include "ops/colour/quick_powers.cl.hpp"
#include "ops/colour/srgb_curve.cl.hpp"
#include "ops/colour/weigh.hpp"
#include "pixkiln/colour.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

using Four = std::array<double, 4>;

graph::Scalar as_float4(const Four& values) {
  std::array<float, 4> narrow{};
  std::ranges::transform(values, narrow.begin(), [](double value) { return static_cast<float>(value); });
  return {"float4", narrow};
}

Image first_three(const Image& image) {
  return image.channels() == 3 ? image : reorder(image, {0, 1, 2});
}

// The steps take no f64.
Image in_single_precision(const Image& image, const std::function<Image(const Image&)>& work) {
  if (image.type() != Sample::f64) return work(image);
  return convert(work(convert(image, {.to = Sample::f32})), {.to = Sample::f64});
}

// Each row has three weights and an offset.
Image by_matrix(const Image& image, const std::vector<Four>& rows) {
  graph::Step step{.text = kernels::change_colours, .functions = std::string(kernels::nearest_bytes)};
  for (std::size_t row = 0; row < 3; ++row) step.scalars.push_back(as_float4(rows[row % rows.size()]));
  return graph::make_image("colour", with_samples(image.shape(), static_cast<int>(rows.size()), image.type()),
                           std::move(step), {first_three(image)});
}

// A sample is `gain * value + offset`, where the value is on the scale of colour_spaces.cl.
struct Coding {
  Four gains{};
  Four offsets{};
};

Coding coding_of(ColourSpace space, Sample type) {
  const double white = facts_of(type).highest;
  if (space == ColourSpace::hsv) {
    const double turn = type == Sample::u8 ? 180 : type == Sample::u16 ? 65536 : 360;
    return {{turn / 6, white, white}};
  }
  if (space != ColourSpace::lab) return {{white, white, white}};
  if (is_float(type)) return {{1, 1, 1}};
  const double unit = white / 255;
  return {{white / 100, unit, unit}, {0, 128 * unit, 128 * unit}};
}

Image by_function(const Image& image, std::string_view function, ColourSpace from, ColourSpace to) {
  Coding in = coding_of(from, image.type());
  for (std::size_t c = 0; c < 3; ++c) {
    in.gains.at(c) = 1 / in.gains.at(c);
    in.offsets.at(c) *= -in.gains.at(c);
  }
  const Coding out = coding_of(to, image.type());
  graph::Step step{
      .text = kernels::change_colours,
      .macros = {{"CONVERSION", std::string(function)}},
      .scalars = {as_float4(in.gains), as_float4(in.offsets), as_float4(out.gains), as_float4(out.offsets)},
      .functions = fmt::format("{}{}{}{}", kernels::nearest_bytes, kernels::quick_powers, kernels::srgb_curve,
                               kernels::colour_spaces)};
  return graph::make_image("colour", image.shape(), std::move(step), {image});
}

Image by_curve(const Image& image, std::string_view curve) {
  const double white = facts_of(image.type()).highest;
  return graph::apply("colour",
                      {.value = fmt::format("{}(a * b) * c", curve),
                       .result = image.type(),
                       .costly = true,
                       .functions = fmt::format("{}{}", kernels::quick_powers, kernels::srgb_curve)},
                      {image, 1 / white, white});
}

// The value that stands for no colour.
double neutral_chroma(Sample type) {
  return is_float(type) ? 0.5 : (facts_of(type).highest + 1) / 2;
}

Image ycbcr_from_rgb(const Image& image) {
  const auto [r, g, b] = toning::rec601_luma;
  const double blue = 0.5 / (1 - b);
  const double red = 0.5 / (1 - r);
  const double neutral = neutral_chroma(image.type());
  return by_matrix(image,
                   {{r, g, b, 0}, {-r * blue, -g * blue, 0.5, neutral}, {0.5, -g * red, -b * red, neutral}});
}

Image rgb_from_ycbcr(const Image& image) {
  const auto [r, g, b] = toning::rec601_luma;
  const double blue = 2 * (1 - b);
  const double red = 2 * (1 - r);
  std::vector<Four> rows{{1, 0, red}, {1, -blue * b / g, -red * r / g}, {1, blue, 0}};
  for (Four& row : rows) row[3] = -(row[1] + row[2]) * neutral_chroma(image.type());
  return by_matrix(image, rows);
}

// These two take and give one channel or three.
Image to_rgb(const Image& image, ColourSpace source) {
  switch (source) {
    case ColourSpace::hsv:
      return by_function(image, "rgb_from_hsv", source, ColourSpace::rgb);
    case ColourSpace::lab:
      return by_function(image, "rgb_from_lab", source, ColourSpace::rgb);
    case ColourSpace::ycbcr:
      return rgb_from_ycbcr(image);
    case ColourSpace::linear:
      return by_curve(image, "coded_of");
    default:
      return image;
  }
}

Image from_rgb(const Image& image, ColourSpace to) {
  if (to == ColourSpace::linear) return by_curve(image, "linear_of");
  if (to == ColourSpace::grey || to == ColourSpace::grey709) {
    if (image.channels() == 1) return image;
    return toning::weighed_grey(image, to == ColourSpace::grey ? toning::rec601_luma : toning::rec709_luma);
  }
  if (image.channels() == 1) return from_rgb(reorder(image, {0, 0, 0}), to);
  if (to == ColourSpace::ycbcr) return ycbcr_from_rgb(image);
  if (to == ColourSpace::rgb) return image;
  return by_function(image, to == ColourSpace::hsv ? "hsv_from_rgb" : "lab_from_rgb", ColourSpace::rgb, to);
}

}  // namespace

Image toning::weighed_grey(const Image& image, const Luma& weights) {
  Four row{weights[0], weights[1], weights[2]};
  if (!is_float(image.type())) {
    // OpenCV's weights, in 32768ths that add up. The sums of bytes are then exact, and a trace rounds halves
    // up.
    constexpr double one = 1 << 15;
    for (double& weight : row) weight = std::round(weight * one) / one;
    row[2] = 1 - row[0] - row[1];
    row[3] = 0.5 / one;
  }
  return in_single_precision(image, [&](const Image& samples) { return by_matrix(samples, {row}); });
}

PIXKILN_OPERATION(colour, ColourOptions) {
  const std::vector<std::string> spaces{"rgb", "grey", "grey709", "hsv", "lab", "ycbcr", "linear"};
  declare.help("Change the colour space, on OpenCV's scales. Integers are within 1 of the exact result.");
  declare.input("image", {Sample::u8, Sample::u16, Sample::f32, Sample::f64});
  declare.choice("to", &ColourOptions::to, "The new space. grey has the weights of Rec. 601", spaces);
  declare.choice("source", &ColourOptions::source, "The image's space", spaces);
  declare.pointwise();
  declare.example("to=lab", {{.channels = 3}});
  declare.calls(colour);
}

Image colour(const Image& image, const ColourOptions& options) {
  colour_declaration().check(image, options);
  using enum ColourSpace;
  const auto is_grey = [](ColourSpace space) { return space == grey || space == grey709; };
  const bool has_colour = image.channels() >= 3;
  if (has_colour ? is_grey(options.source)
                 : options.source == hsv || options.source == lab || options.source == ycbcr) {
    throw ArgumentError(fmt::format("colour: that source has {}, and the image is {}",
                                    has_colour ? "one channel" : "three channels", to_string(image.shape())));
  }
  if (options.source == options.to && options.to != rgb) return image;
  Image result =
      in_single_precision(has_colour ? first_three(image) : reorder(image, {0}), [&](const Image& samples) {
        const Image coded = to_rgb(samples, options.source);
        // Grey that had no curve stays grey.
        return options.source == linear && options.to == rgb ? coded : from_rgb(coded, options.to);
      });
  if (has_alpha(image.shape()) && !is_grey(options.to))
    result = merge({result, reorder(image, {image.channels() - 1})});
  // A profile describes the values that there were.
  Metadata metadata = image.metadata();
  if (options.source != rgb || options.to != rgb || !has_colour) metadata.icc_profile = nullptr;
  return result.with_metadata(std::move(metadata));
}

}  // namespace pixkiln
