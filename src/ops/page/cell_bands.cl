// For kernels of 16 lanes that sum up cells of 8 by 8 pixels. A span is two cells wide, and a band one high.

#define CELL 8

#define FOR_EACH_ROW_OF_BAND(y, band, size) for (int y = band * CELL; y < MIN((band + 1) * CELL, size.y); ++y)

INLINE int2 bands_of(int2 size) {
  return (int2)(size.x, (size.y + CELL - 1) / CELL);
}

// As pack_bits() has them: the span's pixels that lie in the image.
INLINE uint pixels_inside(int x, int width) {
  return 0xffff0000u >> MIN(width - x, LANES) & 0xffff;
}

// 1 for each pixel that has at least this value.
INLINE uchar16 at_least(uchar16 pixels, uchar level) {
  return as_uchar16(pixels >= level) & (uchar)1;
}
