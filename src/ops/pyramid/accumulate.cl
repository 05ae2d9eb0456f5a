// Adds one band of one image to the canvas: the level, less the coarser one expanded, times its weights.
// `sums` and `totals` are views of the canvas. Past the band's width the weights count as zero, so what
// is stored there is what was loaded. `blank` (left, top, right, bottom) has not been written yet, and counts
// as zero too.

#if CANVAS_ALIGNED
#define LOAD_CANVAS LOAD_ALIGNED
#define STORE_CANVAS STORE_ALIGNED
#else
#define LOAD_CANVAS LOAD
#define STORE_CANVAS STORE
#endif

KERNEL accumulate(INPUT(level), INPUT(weights), int2 size, INPUT(coarser), int2 coarser_size, OUTPUT(sums),
                  OUTPUT(totals), int4 blank) {
  FOR_EACH_SPAN (x, y, size) {
    VEC(WEIGHT) weight = LOAD_ALIGNED(WEIGHT, (global const WEIGHT*)ROW(weights, y) + x);
    if (x + LANES > size.x)
      weight = CONVERT(WEIGHT, LANE_NUMBERS) < (WEIGHT)(size.x - x) ? weight : SPLAT(WEIGHT, 0);
    const bool any_blank = y >= blank.s1 && y < blank.s3 && x + LANES > blank.s0 && x < blank.s2;
    if (!any_blank && !ANY(weight != (WEIGHT)0)) continue;

    // All loads come before the first store, which might overlap them for all that the compiler knows.
    VEC(WEIGHT) total = 0;
    VEC(BAND) before[CHANNELS];
    VEC(BAND) bands[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) {
      before[c] = 0;
      bands[c] = CONVERT(BAND, LOAD_ALIGNED(SAMPLE, (global const SAMPLE*)PLANE_ROW(level, c, y) + x));
    }
    if (!any_blank || x < blank.s0 || x + LANES > blank.s2) {
      total = LOAD_CANVAS(WEIGHT, (global WEIGHT*)ROW(totals, y) + x);
      FOR_EACH_CHANNEL (c, CHANNELS) before[c] = LOAD_CANVAS(BAND, (global BAND*)PLANE_ROW(sums, c, y) + x);
      if (any_blank) {
        const VEC(int) written = (x + LANE_NUMBERS < blank.s0) | (x + LANE_NUMBERS >= blank.s2);
        total = CONVERT(WEIGHT, written) != (WEIGHT)0 ? total : SPLAT(WEIGHT, 0);
        FOR_EACH_CHANNEL (c, CHANNELS) before[c] &= CONVERT(BAND, written);
      }
    }
    if (coarser_size.x > 0) {
      FOR_EACH_PLANE (c, CHANNELS) {
        const VEC(SUM) blurred = expanded(PASS(coarser), coarser_size, c, x, y);
        // Differences of bytes need no saturation.
        bands[c] = sizeof(SAMPLE) == 1 ? bands[c] - CONVERT(BAND, blurred) : SUBTRACT(bands[c], blurred);
      }
    }
    if (ANY(weight != JOIN(FULL_, WEIGHT))) {
      FOR_EACH_CHANNEL (c, CHANNELS) bands[c] = WEIGH(bands[c], weight);
    }
    FOR_EACH_CHANNEL (c, CHANNELS)
      STORE_CANVAS(BAND, (global BAND*)PLANE_ROW(sums, c, y) + x, before[c] + bands[c]);
    STORE_CANVAS(WEIGHT, (global WEIGHT*)ROW(totals, y) + x, total + weight);
  }
}
