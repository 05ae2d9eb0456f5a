#include "io/encoder.hpp"

#include "base/profiles.hpp"

namespace pixkiln::io {

Bytes fitting_profile(const Metadata& metadata, const Shape& shape) {
  return profile_in_force(metadata, shape) ? Bytes(*metadata.icc_profile) : Bytes();
}

}  // namespace pixkiln::io
