// To the next coarser level or, if EXPANDS, to the next finer one two rows at a time.
KERNEL change_level(INPUT(level), int2 level_size, int2 size, SINK_PARAMETERS) {
  const int2 tasks = (int2)(size.x, EXPANDS ? (size.y + 1) / 2 : size.y);
  FOR_EACH_SPAN (x, y, tasks) {
    VEC(PIXEL) pixels[2][CHANNELS];
    FOR_EACH_PLANE (c, CHANNELS) {
      sums_of_pixels rows[5];
#if EXPANDS
      expand_pixels(PASS(level), level_size, c, x, 2 * y, rows);
      UNROLL for (int i = 0; i < 2; ++i) pixels[i][c] = CONVERT(PIXEL, rows[i]);
#else
      UNROLL for (int i = 0; i < 5; ++i) {
        rows[i] = filter_row_pixels(PLANE_ROW(level, c, mirror101(2 * y + i - 2, level_size.y)), x,
                                    level_size.x, true);
      }
      pixels[0][c] = filter_down_pixels(rows);
#endif
    }
    UNROLL_ON_GPU for (int i = 0; i <= EXPANDS; ++i) {
      if ((y << EXPANDS) + i < size.y) emit(SINK_ARGUMENTS, x, (y << EXPANDS) + i, pixels[i]);
    }
  }
}
