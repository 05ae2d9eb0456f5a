// The entropy of the values in a window, over the most that so many different values can have. NaN marks
// a gap.

INLINE VEC(float) load_or_gap(INPUT(plane), int2 size, int x, int y) {
  if (y < 0 || y >= size.y) return NAN;
  global const float* row = (global const float*)ROW(plane, y);
  if (x >= 0 && x + LANES <= size.x) return LOAD(float, row + x);
  float lanes[LANES];
  UNROLL_ON_GPU for (int i = 0; i < LANES; ++i) lanes[i] = x + i >= 0 && x + i < size.x ? row[x + i] : NAN;
  return JOIN(vload, LANES)(0, lanes);
}

// A histogram is not needed: each sample counts those that equal it.
KERNEL local_entropy(INPUT(plane), int2 size, int radius, OUTPUT(entropy)) {
  FOR_EACH_SPAN (x, y, size) {
    VEC(float) samples = 0.0f;
    VEC(float) values = 0.0f;
    VEC(float) logarithms = 0.0f;
    for (int v = y - radius; v <= y + radius; ++v) {
      for (int u = x - radius; u <= x + radius; ++u) {
        const VEC(float) own = load_or_gap(PASS(plane), size, u, v);
        VEC(int) equals = 0;
        for (int j = y - radius; j <= y + radius; ++j) {
          for (int i = x - radius; i <= x + radius; ++i)
            equals -= load_or_gap(PASS(plane), size, i, j) == own;
        }
        const VEC(float) count = CONVERT(float, MAX(equals, SPLAT(int, 1)));
        samples += equals > 0 ? SPLAT(float, 1) : 0.0f;
        values += equals > 0 ? 1.0f / count : 0.0f;
        logarithms += natural_log_f32(count);
      }
    }
    const VEC(float) found = natural_log_f32(samples) - logarithms / samples;
    STORE_ALIGNED(float, (global float*)ROW(entropy, y) + x,
                  values > 1.5f ? found / natural_log_f32(values) : 0.0f);
  }
}
