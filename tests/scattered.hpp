#pragma once

#include "tests/reference/pictures.hpp"

namespace pixkiln::test {

/// Bits of which about `share` in 65536 are ink.
inline HostImage scattered(int width, int height, int share, std::uint64_t seed) {
  const HostImage noise = reference::noise({width, height, 1, Sample::u16}, seed);
  return reference::paint({width, height, 1, Sample::bit},
                          [&](int x, int y, int) { return noise.row<std::uint16_t>(y)[x] < share ? 1 : 0; });
}

}  // namespace pixkiln::test
