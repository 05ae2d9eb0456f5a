// The 1 4 6 4 1 filter's sums for a span of the next coarser level, with nothing outside the plane. Like
// filters.cl, this text is there once for each ROLE, with its SAMPLE and SUM.

INLINE SUM NAMED(sum_column_)(INPUT(plane), const Taps* taps, int column, int what) {
  SUM sum = 0;
  UNROLL for (int i = 0; i < 5; ++i) {
    const SUM sample = what == ONES ? 1 : ((global const SAMPLE*)ROW(plane, taps->rows[i]))[MAX(column, 0)];
    sum += (what == VALUES ? sample : (SUM)(sample > 0)) * (SUM)taps->weights[i];
  }
  return column < 0 ? 0 : sum;
}

INLINE VEC(SUM) NAMED(sum_columns_)(INPUT(plane), const Taps* taps, int column, int what) {
  VEC(SUM) sum = 0;
  UNROLL for (int i = 0; i < 5; ++i) {
    VEC(SUM) samples = 1;
    if (what != ONES)
      samples = CONVERT(SUM, LOAD_ALIGNED(SAMPLE, (global const SAMPLE*)ROW(plane, taps->rows[i]) + column));
    if (what == PRESENCE) samples = samples > (SUM)0 ? SPLAT(SUM, 1) : SPLAT(SUM, 0);
    sum += samples * (SUM)taps->weights[i];
  }
  return sum;
}

INLINE VEC(float) NAMED(sum_taps_)(INPUT(plane), const Taps* taps, int x, int width, int wraps, int what) {
#define SUM_COLUMN(column) NAMED(sum_column_)(PASS(plane), taps, wrapped(column, width, wraps), what)
  const VEC(SUM) low = NAMED(sum_columns_)(PASS(plane), taps, 2 * x, what);
  const VEC(SUM) high = NAMED(sum_columns_)(PASS(plane), taps, 2 * x + LANES, what);
  // The first three rows were read for the row before.
  UNROLL for (int i = 3; i < 5; ++i) {
    if (what != ONES) FORESEE(SAMPLE, ROW(plane, taps->rows[i]), 2 * x);
  }
  const int last = MIN((width - 1) / 2 - x, LANES - 1);
  const SUM next = SUM_COLUMN(2 * (x + last) + 2);
  const VEC(SUM) c = (VEC(SUM))(low.even, high.even);
  VEC(SUM) d = (VEC(SUM))(low.odd, high.odd);
  VEC(SUM) e = (VEC(SUM))(WITHOUT_FIRST(c), next);
  if (2 * (x + LANES) > width) {
    const VEC(SUM) lanes = CONVERT(SUM, LANE_NUMBERS);
    d = lanes == (SUM)last ? SPLAT(SUM, SUM_COLUMN(2 * (x + last) + 1)) : d;
    e = lanes == (SUM)last ? SPLAT(SUM, next) : e;
  }
  return CONVERT(float, NAMED(filter_along_)(SUM_COLUMN(2 * x - 2), SUM_COLUMN(2 * x - 1), c, d, e));
#undef SUM_COLUMN
}

#undef ROLE
#undef SAMPLE
#undef SUM
