// The sum, the peak and the lowest byte of each column and row. A task is a span of columns, or a row.
KERNEL line_levels(INPUT(image), int2 size, global int* column_sums, int padded_width) {
  global int* column_peaks = column_sums + padded_width;
  global int* column_lows = column_peaks + padded_width;
  global int* row_sums = column_lows + padded_width;
  global int* row_peaks = row_sums + size.y;
  global int* row_lows = row_peaks + size.y;
  const int spans = padded_width / LANES;
  for (int task = get_global_id(0); task < spans + size.y; task += get_global_size(0)) {
    VEC(int) sums = 0;
    VEC(int) peaks = 0;
    VEC(int) lows = 255;
    if (task < spans) {
      for (int y = 0; y < size.y; ++y) {
        const VEC(int) samples = CONVERT(int, LOAD_NEAR(uchar, ROW(image, y) + task * LANES));
        sums += samples;
        peaks = MAX(peaks, samples);
        lows = MIN(lows, samples);
      }
      STORE(int, column_sums + task * LANES, sums);
      STORE(int, column_peaks + task * LANES, peaks);
      STORE(int, column_lows + task * LANES, lows);
      continue;
    }
    const int y = task - spans;
    for (int x = 0; x < size.x; x += LANES) {
      const VEC(int) inside = LANE_NUMBERS < size.x - x;
      const VEC(int) samples = CONVERT(int, LOAD_NEAR(uchar, ROW(image, y) + x)) & inside;
      sums += samples;
      peaks = MAX(peaks, samples);
      lows = MIN(lows, samples | (~inside & 255));
    }
    int sum = 0;
    int peak = 0;
    int low = 255;
    UNROLL for (int i = 0; i < LANES; ++i) {
      sum += LANE(int, sums, i);
      peak = MAX(peak, LANE(int, peaks, i));
      low = MIN(low, LANE(int, lows, i));
    }
    row_sums[y] = sum;
    row_peaks[y] = peak;
    row_lows[y] = low;
  }
}
