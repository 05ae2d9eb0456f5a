// Adds one band of one image to the canvas: the level, less the coarser one expanded, times its weights.
// `sums` and `totals` are views of the canvas, and may start anywhere. Past the band's width the weights
// count as zero, so what is stored there is what was loaded.

#define ADD_TO(T, p, v)                                                \
  if (!SCHEDULE_CPU && (size_t)(p) % sizeof(VEC(T)) == 0) {            \
    STORE_ALIGNED(T, p, LOAD_ALIGNED(T, p) + (v));                     \
  } else {                                                             \
    STORE(T, p, LOAD(T, p) + (v));                                     \
  }

KERNEL accumulate(INPUT(level), INPUT(weights), int2 size, INPUT(coarser), int2 coarser_size, OUTPUT(sums), OUTPUT(totals)) {
  FOR_EACH_SPAN(x, y, size) {
    VEC(WEIGHT) weight = LOAD_ALIGNED(WEIGHT, (global const WEIGHT*)ROW(weights, y) + x);
    if (x + LANES > size.x) weight = CONVERT(WEIGHT, LANE_NUMBERS) < (WEIGHT)(size.x - x) ? weight : SPLAT(WEIGHT, 0);
    if (!ANY(weight != (WEIGHT)0)) continue;

    VEC(BAND) bands[CHANNELS];
    FOR_EACH_CHANNEL(c, CHANNELS) {
      bands[c] = CONVERT(BAND, LOAD_ALIGNED(SAMPLE, (global const SAMPLE*)PLANE_ROW(level, c, y) + x));
      if (coarser_size.x > 0) bands[c] = SUBTRACT(bands[c], expanded(PASS(coarser), coarser_size, c, x, y));
    }
    FOR_EACH_CHANNEL(c, CHANNELS) ADD_TO(BAND, (global BAND*)PLANE_ROW(sums, c, y) + x, WEIGH(bands[c], weight));
    ADD_TO(WEIGHT, (global WEIGHT*)ROW(totals, y) + x, weight);
  }
}
