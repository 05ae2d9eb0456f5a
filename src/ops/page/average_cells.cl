// The mean of the pixels of each cell whose odds of ink are at most `most`, or 0 if there are too few of
// them.

#define LEAST_PIXELS 6

INLINE ushort2 sums_of_cells(ushort16 lanes) {
  const ushort8 pairs = lanes.even + lanes.odd;
  const ushort4 fours = pairs.even + pairs.odd;
  return fours.even + fours.odd;
}

KERNEL average_cells(INPUT(channel), INPUT(odds), int2 size, uchar most, OUTPUT(cells)) {
  const int2 bands = bands_of(size);
  FOR_EACH_SPAN (x, band, bands) {
    const ushort16 inside = CONVERT(ushort, x + LANE_NUMBERS < size.x);
    ushort16 sums = 0;
    ushort16 counts = 0;
    FOR_EACH_ROW_OF_BAND(y, band, size) {
      const ushort16 counted =
          CONVERT(ushort, as_uchar16(LOAD_NEAR(uchar, ROW(odds, y) + x) <= most)) & inside & (ushort)1;
      sums += counted * CONVERT(ushort, LOAD_NEAR(uchar, ROW(channel, y) + x));
      counts += counted;
    }
    const ushort2 sum = sums_of_cells(sums);
    const ushort2 count = sums_of_cells(counts);
    global uchar* to = ROW(cells, band) + x / CELL;
    to[0] = count.x < LEAST_PIXELS ? 0 : MAX((sum.x + count.x / 2) / count.x, 1);
    to[1] = count.y < LEAST_PIXELS ? 0 : MAX((sum.y + count.y / 2) / count.y, 1);
  }
}
