#include "ops/binary/masks.hpp"

#include <fmt/format.h>

#include "graph/signature.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln::binary {

Image as_bits(std::string_view operation, const Image& mask) {
  if (mask.type() == Sample::bit) return mask;
  graph::require_type(operation, mask, mask_types);
  if (mask.channels() != 1) {
    throw ArgumentError(fmt::format("{}: a mask has one channel, and this is {}; {} takes the first",
                                    operation, to_string(mask.shape()),
                                    advice::code({advice::reordering({0})})));
  }
  return threshold(mask, {.level = 0, .ink = Ink::bright});
}

Image through_bytes(const Image& image, const std::function<Image(const Image&)>& work) {
  if (image.type() != Sample::bit) return work(image);
  return threshold(work(convert(image, {})), {.level = 0, .ink = Ink::bright});
}

}  // namespace pixkiln::binary
