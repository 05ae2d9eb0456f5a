#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/point/pack_rgb.cl.hpp"
#include "ops/point/unpack_rgb.cl.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {

PIXKILN_OPERATION(pack_rgb, NoOptions) {
  declare.help("From RGB or RGBA in u8 to Leptonica's 32-bit words, as i32.");
  declare.input("image", {Sample::u8});
  declare.pointwise();
  declare.example("", {{.channels = 3}});
  declare.calls(pack_rgb);
}

Image pack_rgb(const Image& image) {
  pack_rgb_declaration().check(image);
  if (image.channels() < 3) {
    throw ArgumentError(
        fmt::format("pack_rgb takes u8 with 3 or 4 channels, and the image is {}", to_string(image.shape())));
  }
  return graph::make_image("pack_rgb", with_samples(image.shape(), 1, Sample::i32),
                           graph::Step{kernels::pack_rgb}, {image});
}

PIXKILN_OPERATION(unpack_rgb, UnpackOptions) {
  declare.help("From Leptonica's 32-bit words to u8.");
  declare.input("image", {Sample::i32});
  declare.number("channels", &UnpackOptions::channels, "4 takes the low byte as alpha", 3, 4);
  declare.pointwise();
  declare.example("channels=4");
  declare.variant("channels=3");
  declare.calls(unpack_rgb);
}

Image unpack_rgb(const Image& image, const UnpackOptions& options) {
  unpack_rgb_declaration().check(image, options);
  if (image.channels() != 1) {
    throw ArgumentError(
        fmt::format("unpack_rgb takes i32 with 1 channel, and the image is {}", to_string(image.shape())));
  }
  return graph::make_image("unpack_rgb", with_samples(image.shape(), options.channels, Sample::u8),
                           graph::Step{kernels::unpack_rgb}, {image});
}

}  // namespace pixkiln
