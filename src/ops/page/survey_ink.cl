// Makes bits of the odds of ink, and counts in each cell: the ink, the length of its outline, the pixels that
// are sure to be ink, and those that may be. `levels` has the odds for the first and the last two.

// Of the two cells of a span, each in a word of its own.
INLINE uint2 count_bits(uint bits) {
  return (uint2)(popcount(bits >> CELL), popcount(bits & 255));
}

KERNEL survey_ink(INPUT(odds), int2 size, uchar4 levels, OUTPUT(marks), OUTPUT(cells)) {
  const int2 bands = bands_of(size);
  FOR_EACH_SPAN (x, band, bands) {
    const uint inside = pixels_inside(x, size.x);
    const uint have_neighbour = x + LANES < size.x ? inside : inside << 1 & 0xffff;
    uint above =
        pack_bits(at_least(LOAD_NEAR(uchar, ROW(odds, MAX(band * CELL - 1, 0)) + x), levels.x)) & inside;
    uint2 counts = 0;
    FOR_EACH_ROW_OF_BAND(y, band, size) {
      const uchar16 pixels = LOAD_NEAR(uchar, ROW(odds, y) + x);
      const uchar16 marked = at_least(pixels, levels.x);
      store_bits(ROW(marks, y), x, size.x, marked);
      const uint ink = pack_bits(marked) & inside;
      const uint possible = pack_bits(at_least(pixels, levels.z)) & inside;
      const uint next = ROW(odds, y)[MIN(x + LANES, size.x - 1)] >= levels.x;
      if ((possible | above | next) == 0) continue;
      const uint2 outline = count_bits((ink ^ (ink << 1 | next)) & have_neighbour) + count_bits(ink ^ above);
      const uint sure = pack_bits(at_least(pixels, levels.y)) & inside;
      counts += count_bits(ink) | outline << 8 | count_bits(sure) << 16 | count_bits(possible) << 24;
      above = ink;
    }
    STORE_N(uint, 2, ROW(cells, band) + x / 2, counts);
  }
}
