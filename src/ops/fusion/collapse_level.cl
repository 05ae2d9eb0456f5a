// Adds all that is coarser to a level's band.
KERNEL collapse_level(INPUT(coarser), int2 coarser_size, int2 size, int colours, int2 wraps, OUTPUT(sums)) {
  const int2 pairs = (int2)(size.x, (size.y + 1) / 2);
  FOR_EACH_SPAN (x, y, pairs) {
    for (int c = 0; c < colours; ++c) {
      VEC(float) smooth[2];
      expand_level(PASS(coarser), coarser_size, wraps, c, x, y, smooth);
      UNROLL for (int i = 0; i < 2; ++i) {
        if (2 * y + i >= size.y) continue;
        global uchar* row = PLANE_ROW(sums, c, 2 * y + i);
        VEC(float) sum = smooth[i] + LOAD_FLOATS(LEVEL, row, x);
        if (!LEVEL_IS_FLOAT) sum = CLAMP(sum, SPLAT(float, -32768), SPLAT(float, 32767));
        STORE_SPAN(LEVEL, row, x, as_level(sum));
      }
    }
  }
}
