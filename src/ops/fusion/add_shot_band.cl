// What a level of a shot has beyond the coarser one is its band. This adds it to the sums, by the shot's
// share. The coarsest level is a band as it is, and has a `coarser_size` of 0.
KERNEL add_shot_band(INPUT(pixels), INPUT(shares), int2 size, INPUT(coarser), int2 coarser_size, int colours,
                     int2 wraps, float gain, float share_scale, int is_first, OUTPUT(sums)) {
  const int2 pairs = (int2)(size.x, (size.y + 1) / 2);
  FOR_EACH_SPAN (x, y, pairs) {
    const int rows[2] = {2 * y, MIN(2 * y + 1, size.y - 1)};
    VEC(float) share[2];
    UNROLL for (int i = 0; i < 2; ++i) share[i] = LOAD_FLOATS(LEVEL, ROW(shares, rows[i]), x) * share_scale;
    // Most of a shot in a focus stack has none.
    if (!is_first && !ANY(share[0] + share[1] > 0.0f)) continue;
    for (int c = 0; c < colours; ++c) {
      VEC(float) sum[2] = {SPLAT(float, 0), SPLAT(float, 0)};
      if (coarser_size.x > 0) expand_level(PASS(coarser), coarser_size, wraps, c, x, y, sum);
      UNROLL for (int i = 0; i < 2; ++i) {
        FORESEE(PIXEL, PLANE_ROW(pixels, c, rows[i]), x);
        FORESEE(LEVEL, PLANE_ROW(sums, c, rows[i]), x);
        sum[i] = (LOAD_FLOATS(PIXEL, PLANE_ROW(pixels, c, rows[i]), x) * gain - sum[i]) * share[i];
        if (!is_first) sum[i] += LOAD_FLOATS(LEVEL, PLANE_ROW(sums, c, rows[i]), x);
      }
      STORE_SPAN(LEVEL, PLANE_ROW(sums, c, rows[0]), x, as_level(sum[0]));
      if (rows[1] > rows[0]) STORE_SPAN(LEVEL, PLANE_ROW(sums, c, rows[1]), x, as_level(sum[1]));
    }
  }
}
