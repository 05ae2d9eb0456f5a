// Bits and grey bytes, to and from Leptonica.
#pragma once

#include <leptonica/allheaders.h>

#include <cstring>

#include "pixkiln/pixels.hpp"

namespace pixkiln::test {

struct PixDeleter {
  void operator()(Pix* pix) const { pixDestroy(&pix); }
};

using OwnedPix = std::unique_ptr<Pix, PixDeleter>;

inline OwnedPix to_pix(const PixelView& pixels) {
  const bool bits = pixels.shape.type == Sample::bit;
  OwnedPix pix(pixCreate(pixels.shape.width, pixels.shape.height, bits ? 1 : 8));
  for (int y = 0; y < pixels.shape.height; ++y)
    std::memcpy(pixGetData(pix.get()) + y * pixGetWpl(pix.get()), pixels.row(y), pixels.shape.row_bytes());
  if (!bits) pixEndianByteSwap(pix.get());
  pixSetPadBits(pix.get(), 0);
  return pix;
}

inline HostImage take_pix(Pix* pix) {
  const OwnedPix owned(pix);
  const bool bits = pixGetDepth(pix) == 1;
  if (!bits) pixEndianByteSwap(pix);
  return HostImage(PixelView{{pixGetWidth(pix), pixGetHeight(pix), 1, bits ? Sample::bit : Sample::u8},
                             pixGetData(pix),
                             std::size_t{4} * pixGetWpl(pix)});
}

inline Pix* sauvola_of(Pix* grey, int radius, float k) {
  Pix* bits = nullptr;
  pixSauvolaBinarize(grey, radius, k, 1, nullptr, nullptr, nullptr, &bits);
  return bits;
}

}  // namespace pixkiln::test
