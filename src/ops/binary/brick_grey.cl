// Sample (x, y) is the greatest or least of those along `direction` from `origin + (x, y)`: every `step`th up
// to `reach`, and the last. Sizes count samples, so channels need no code.

INLINE VEC(SAMPLE) load_or(INPUT(image), int2 size, int x, int y, VEC(SAMPLE) outside) {
  if (y < 0 || y >= size.y || x <= -LANES || x >= size.x) return outside;
  global const SAMPLE* row = (global const SAMPLE*)ROW(image, y);
  if (x >= 0 && x + LANES <= size.x) return LOAD_NEAR(SAMPLE, row + x);
  SAMPLE lanes[LANES];
  UNROLL_ON_GPU for (int i = 0; i < LANES; ++i) lanes[i] =
      x + i >= 0 && x + i < size.x ? row[x + i] : outside.s0;
  return JOIN(vload, LANES)(0, lanes);
}

KERNEL brick_grey(INPUT(image), int2 size, int2 origin, int2 direction, int reach, int step, int greatest,
                  float beyond, int2 target_size, OUTPUT(target)) {
  const VEC(SAMPLE) outside = SPLAT(SAMPLE, beyond);
  FOR_EACH_SPAN (x, y, target_size) {
    VEC(SAMPLE) high = SPLAT(SAMPLE, LOWEST);
    VEC(SAMPLE) low = SPLAT(SAMPLE, HIGHEST);
    for (int tap = 0; tap < reach + step; tap += step) {
      const int along = MIN(tap, reach);
      const VEC(SAMPLE) samples = load_or(PASS(image), size, origin.x + x + along * direction.x,
                                          origin.y + y + along * direction.y, outside);
      high = MAX(samples, high);
      low = MIN(samples, low);
    }
    STORE_ALIGNED(SAMPLE, ROW(target, y) + x * sizeof(SAMPLE), greatest ? high : low);
  }
}
