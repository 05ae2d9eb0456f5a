// One level of the result: its weighted mean, plus the coarser result expanded.
// With `masked`, pixels that nothing covers are zero.
KERNEL collapse(INPUT(sums), INPUT(totals), int2 size, INPUT(coarser), int2 coarser_size, int masked,
                SINK_PARAMETERS) {
  FOR_EACH_SPAN (x, y, size) {
    const VEC(WEIGHT) total = LOAD_ALIGNED(WEIGHT, (global const WEIGHT*)ROW(totals, y) + x);
    VEC(BAND) pixels[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) {
      pixels[c] = NORMALISE(LOAD_ALIGNED(BAND, (global const BAND*)PLANE_ROW(sums, c, y) + x), total);
    }
    if (coarser_size.x > 0) {
      FOR_EACH_PLANE (c, CHANNELS) {
        const VEC(SUM) blurred = expanded(PASS(coarser), coarser_size, c, x, y);
        pixels[c] = ADD(pixels[c], blurred);
      }
    }
    if (masked && ANY(!IS_COVERED(total))) {
      FOR_EACH_CHANNEL (c, CHANNELS)
        pixels[c] *= CONVERT(BAND, IS_COVERED(total) ? SPLAT(WEIGHT, 1) : SPLAT(WEIGHT, 0));
    }
    emit(SINK_ARGUMENTS, x, y, pixels);
  }
}
