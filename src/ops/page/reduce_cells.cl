// The mean or the least of each cell's pixels after `flip`. Cells at the edges repeat the last pixels.
KERNEL reduce_cells(INPUT(image), int2 size, int shift, int least, uchar flip, OUTPUT(cells)) {
  const int2 bands = bands_of(size, shift);
  FOR_EACH_SPAN (x, band, bands) {
    ushort16 sums = 0;
    ushort16 lows = 255;
    for (int i = 0; i < 1 << shift; ++i) {
      global const uchar* row = ROW(image, MIN((band << shift) + i, size.y - 1));
      uchar16 pixels = LOAD_NEAR(uchar, row + x);
      if (x + LANES > size.x)
        pixels = CONVERT(char, LANE_NUMBERS) < (char)(size.x - x) ? pixels : row[size.x - 1];
      const ushort16 values = CONVERT(ushort, pixels ^ flip);
      sums += values;
      lows = MIN(lows, values);
    }
    if (least) {
      FOLD_LANES(lows, shift, MIN);
    } else {
      FOLD_LANES(sums, shift, SUM_OF);
      lows = (sums + (ushort)(1 << (2 * shift - 1))) >> (ushort)(2 * shift);
    }
    global uchar* to = ROW(cells, band) + (x >> shift);
    UNROLL for (int i = 0; i < LANES / 2; ++i) if (i < LANES >> shift) to[i] = LANE(ushort, lows, i);
  }
}
