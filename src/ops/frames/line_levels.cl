// The sum and the peak of each column and of each row, of bytes. A task is a span of columns, or a row.
KERNEL line_levels(INPUT(image), int2 size, global int* column_sums, int padded_width) {
  global int* column_peaks = column_sums + padded_width;
  global int* row_sums = column_peaks + padded_width;
  global int* row_peaks = row_sums + size.y;
  const int spans = padded_width / LANES;
  for (int task = get_global_id(0); task < spans + size.y; task += get_global_size(0)) {
    VEC(int) sums = 0;
    VEC(int) peaks = 0;
    if (task < spans) {
      for (int y = 0; y < size.y; ++y) {
        const VEC(int) samples = CONVERT(int, LOAD_NEAR(uchar, ROW(image, y) + task * LANES));
        sums += samples;
        peaks = MAX(peaks, samples);
      }
      STORE(int, column_sums + task * LANES, sums);
      STORE(int, column_peaks + task * LANES, peaks);
      continue;
    }
    const int y = task - spans;
    for (int x = 0; x < size.x; x += LANES) {
      const VEC(int) samples =
          CONVERT(int, LOAD_NEAR(uchar, ROW(image, y) + x)) & (LANE_NUMBERS < size.x - x);
      sums += samples;
      peaks = MAX(peaks, samples);
    }
    int sum = 0;
    int peak = 0;
    UNROLL for (int i = 0; i < LANES; ++i) {
      sum += LANE(int, sums, i);
      peak = MAX(peak, LANE(int, peaks, i));
    }
    row_sums[y] = sum;
    row_peaks[y] = peak;
  }
}
