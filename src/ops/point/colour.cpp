// Steps that know which channel is which, and what white is.
#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/colour/weigh.hpp"
#include "ops/point/grey.cl.hpp"
#include "ops/point/high_byte.cl.hpp"
#include "ops/point/over_white.cl.hpp"
#include "ops/point/with_alpha.cl.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

// With SUM a type that holds the product of two samples.
Image weigh_channels(std::string_view operation, std::string_view text, const Image& image, int channels) {
  std::string sum(graph::cl_type(image.type()));
  if (!is_float(image.type())) sum = image.type() == Sample::u8 ? "ushort" : "uint";
  return graph::make_image(operation, with_samples(image.shape(), channels, image.type()),
                           graph::Step{text, {{"SUM", sum}}}, {image});
}

}  // namespace

PIXKILN_OPERATION(eight_bit, NoOptions) {
  declare.help("The same picture in u8, from bits, u16 or floats of 0 to 1.");
  declare.input("image", any_type);
  declare.pointwise();
  declare.example("", {{.type = Sample::u16}});
  declare.calls(eight_bit);
}

Image eight_bit(const Image& image) {
  if (image.type() == Sample::bit) return convert(image, {.scale = -255, .offset = 255});
  if (is_float(image.type())) return convert(image, {.scale = 255});
  if (image.type() != Sample::u16) return convert(image, {});
  return graph::make_image("eight_bit", with_samples(image.shape(), image.channels(), Sample::u8),
                           graph::Step{.text = kernels::high_byte, .mixes_channels = false}, {image});
}

PIXKILN_OPERATION(grey, GreyOptions) {
  declare.help("One channel, by default Leptonica's 0.3 R + 0.5 G + 0.2 B. Alpha is dropped.");
  declare.input("image", {Sample::bit, Sample::u8, Sample::u16, Sample::f32, Sample::f64},
                "One that is grey already may have any type");
  declare.choice("weights", &GreyOptions::weights, "With rec601, u8 is OpenCV's exactly",
                 {"leptonica", "rec601", "rec709"});
  declare.pointwise();
  declare.example("", {{.channels = 3}});
  declare.calls(grey_with);
}

Image grey(const Image& image) {
  return grey_with(image, {});
}

Image grey_with(const Image& image, const GreyOptions& options) {
  grey_declaration().check(options);
  if (image.type() == Sample::bit) return eight_bit(image);
  if (image.channels() < 3) return reorder(image, {0});
  grey_declaration().check(image);
  if (options.weights == GreyWeights::leptonica && !is_float(image.type()))
    return weigh_channels("grey", kernels::grey, image, 1);
  constexpr std::array weights{toning::Luma{0.3, 0.5, 0.2}, toning::rec601_luma, toning::rec709_luma};
  return toning::weighed_grey(image, weights.at(static_cast<std::size_t>(options.weights)));
}

PIXKILN_OPERATION(over_white, NoOptions) {
  declare.help("Lay an image with alpha over white.");
  declare.input("image", {Sample::bit, Sample::u8, Sample::u16, Sample::f32, Sample::f64},
                "One without alpha may have any type");
  declare.pointwise();
  declare.example("", {{.channels = 4}});
  declare.calls(over_white);
}

Image over_white(const Image& image) {
  if (!has_alpha(image.shape())) return image;
  over_white_declaration().check(image);
  return weigh_channels("over_white", kernels::over_white, image, image.channels() - 1);
}

PIXKILN_OPERATION(with_alpha, NoOptions) {
  declare.help("Add an opaque alpha channel where there is none.");
  declare.input("image", any_type);
  declare.pointwise();
  declare.example("", {{.channels = 3}});
  declare.calls(with_alpha);
}

Image with_alpha(const Image& image) {
  if (has_alpha(image.shape())) return image;
  if (image.type() == Sample::bit) return with_alpha(eight_bit(image));
  return declare_alpha(graph::make_image("with_alpha",
                                         with_samples(image.shape(), image.channels() + 1, image.type()),
                                         graph::Step{kernels::with_alpha}, {image}));
}

}  // namespace pixkiln
