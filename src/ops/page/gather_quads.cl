// The first of three steps from a page to the model's input. A quad is 2 by 2 pixels, and a cell 4 by 4
// quads. The first plane of `quads` gets each one's four greys, and the second its mean and its colour.
// `extremes` gets each cell's lowest and highest mean. The page's last row and column are repeated to fill
// `cells`.

// Of a quad's row: the left pixel in the low half of a word, and the right one in the high half.
INLINE VEC(int) pixel_pairs(global const uchar* row, int x, int width) {
  VEC(int) pairs;
  if (2 * (x + LANES) > width) {
    UNROLL_ON_GPU for (int i = 0; i < LANES; ++i) LANE(int, pairs, i) =
        row[MIN(2 * (x + i), width - 1)] | row[MIN(2 * (x + i) + 1, width - 1)] << 16;
    return pairs;
  }
  pairs = CONVERT(int, LOAD_ALIGNED(ushort, row + 2 * x));
  return (pairs | pairs << 8) & 0x00ff00ff;
}

INLINE VEC(int) sum_of_halves(VEC(int) pairs) {
  return (pairs & 0xffff) + (pairs >> 16);
}

INLINE VEC(int) colour_difference(VEC(int) pairs, VEC(int) green_pairs) {
  return CLAMP(64 + ((sum_of_halves(pairs) - sum_of_halves(green_pairs)) >> 3), SPLAT(int, 0),
               SPLAT(int, 127));
}

// The page has planes, which for grey are all the same one.
KERNEL gather_quads(INPUT(page), int2 size, int2 cells, OUTPUT(quads), OUTPUT(extremes)) {
  const int2 bands = (int2)(4 * cells.x, cells.y);
  FOR_EACH_SPAN (x, band, bands) {
    VEC(int) low = 255;
    VEC(int) high = 0;
    for (int y = 4 * band; y < 4 * band + 4; ++y) {
      VEC(int) upper[3];
      VEC(int) lower[3];
      FOR_EACH_CHANNEL (c, 3) {
        upper[c] = pixel_pairs(PLANE_ROW(page, c, MIN(2 * y, size.y - 1)), x, size.x);
        lower[c] = pixel_pairs(PLANE_ROW(page, c, MIN(2 * y + 1, size.y - 1)), x, size.x);
      }
      const VEC(int) top = (upper[0] + 2 * upper[1] + upper[2] + 0x00020002) >> 2 & 0x00ff00ff;
      const VEC(int) bottom = (lower[0] + 2 * lower[1] + lower[2] + 0x00020002) >> 2 & 0x00ff00ff;
      const VEC(int) mean = (sum_of_halves(top + bottom) + 2) >> 2;
      const VEC(int) green = upper[1] + lower[1];
      STORE_ALIGNED(int, WORDS_AT(quads, 0, x, y),
                    ((top | top >> 8) & 0xffff) | (bottom | bottom >> 8) << 16);
      STORE_ALIGNED(int, WORDS_AT(quads, 1, x, y),
                    mean >> 1 | colour_difference(upper[0] + lower[0], green) << 8 |
                        colour_difference(upper[2] + lower[2], green) << 16);
      low = MIN(low, mean);
      high = MAX(high, mean);
    }
    global uchar* to = ROW(extremes, band) + x / 2;
#if LANES == 16
    const int8 lows = MIN(low.even, low.odd);
    const int8 highs = MAX(high.even, high.odd);
    STORE_N(ushort, 4, to, convert_ushort4(MIN(lows.even, lows.odd) | MAX(highs.even, highs.odd) << 8));
#else
    to[0] = min(min(low.s0, low.s1), min(low.s2, low.s3));
    to[1] = max(max(high.s0, high.s1), max(high.s2, high.s3));
#endif
  }
}
