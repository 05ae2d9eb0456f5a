#include "io/encoder.hpp"

#include "io/decoder.hpp"

namespace pixkiln::io {

Bytes fitting_profile(const Metadata& metadata, const Shape& shape) {
  constexpr std::size_t header_size = 128;
  constexpr std::size_t colour_space_at = 16;
  if (!metadata.icc_profile || metadata.icc_profile->size() < header_size || shape.type == Sample::bit)
    return {};
  const Bytes profile(*metadata.icc_profile);
  const std::string_view space = text_of(profile).substr(colour_space_at, 4);
  return space == (shape.channels < 3 ? "GRAY" : "RGB ") ? profile : Bytes();
}

}  // namespace pixkiln::io
