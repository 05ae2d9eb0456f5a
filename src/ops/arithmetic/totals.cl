// Each group's sum, least and greatest sample of each channel, as TOTAL.

#if IS_FLOAT
#define LESSER FLOAT_MIN
#define GREATER FLOAT_MAX
#else
#define LESSER MIN
#define GREATER MAX
#endif
#define COMBINE(kind, a, b) (kind == 0 ? a + b : kind == 1 ? LESSER(a, b) : GREATER(a, b))

KERNEL totals(INPUT(image), int2 size, global TOTAL* partials) {
  VEC(SAMPLE) least[CHANNELS];
  VEC(SAMPLE) greatest[CHANNELS];
  VEC(TOTAL) sums[CHANNELS];
  // The first pixel changes no least or greatest, so it also fills the lanes past a row's end.
  load_pixels(ROW(image, 0), 0, size.x, least);
  SAMPLE first[CHANNELS];
  FOR_EACH_CHANNEL (c, CHANNELS) {
    first[c] = least[c].s0;
    least[c] = greatest[c] = first[c];
    sums[c] = 0;
  }
  FOR_EACH_OWN_SPAN (x, y, size) {
    VEC(SAMPLE) pixels[CHANNELS];
    load_pixels(ROW(image, y), x, size.x, pixels);
    FOR_EACH_CHANNEL (c, CHANNELS) {
      VEC(SAMPLE) counted = pixels[c];
      if (x + LANES > size.x) {
        counted = CONVERT(SAMPLE, LANE_NUMBERS) < (SAMPLE)(size.x - x) ? counted : SPLAT(SAMPLE, 0);
        pixels[c] =
            CONVERT(SAMPLE, LANE_NUMBERS) < (SAMPLE)(size.x - x) ? pixels[c] : SPLAT(SAMPLE, first[c]);
      }
      sums[c] += CONVERT(TOTAL, counted);
      least[c] = LESSER(least[c], pixels[c]);
      greatest[c] = GREATER(greatest[c], pixels[c]);
    }
  }

  local TOTAL shared[CHANNELS * 3][GROUP_SIZE];
  const int item = get_local_id(0);
  FOR_EACH_CHANNEL (c, CHANNELS) {
    VEC(TOTAL) kinds[3] = {sums[c], CONVERT(TOTAL, least[c]), CONVERT(TOTAL, greatest[c])};
    UNROLL for (int kind = 0; kind < 3; ++kind) {
      TOTAL own = kinds[kind].s0;
      UNROLL_ON_GPU for (int i = 1; i < LANES; ++i) own = COMBINE(kind, own, LANE(TOTAL, kinds[kind], i));
      shared[c * 3 + kind][item] = own;
    }
  }
#if !SCHEDULE_CPU
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (int row = item; row < CHANNELS * 3; row += GROUP_SIZE) {
    TOTAL all = shared[row][0];
    for (int i = 1; i < GROUP_SIZE; ++i) all = COMBINE(row % 3, all, shared[row][i]);
    partials[get_group_id(0) * CHANNELS * 3 + row] = all;
  }
}
