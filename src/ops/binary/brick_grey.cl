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

#define EXTREME(a, b) (greatest ? MAX(a, b) : MIN(a, b))

// SPANS_AT_ONCE spans whose taps all lie in the image. `pitch` is `direction` in bytes.
INLINE void slide_inside(global const uchar* from, long pitch, int reach, int step, bool greatest,
                         global uchar* to) {
  VEC(SAMPLE) best[SPANS_AT_ONCE];
#define EACH_SPAN UNROLL for (int i = 0; i < SPANS_AT_ONCE; ++i)
#define SPAN_AT(tap) LOAD_NEAR(SAMPLE, from + (tap)*pitch + i * sizeof(VEC(SAMPLE)))
  EACH_SPAN best[i] = EXTREME(SPAN_AT(reach), SPLAT(SAMPLE, greatest ? LOWEST : HIGHEST));
  for (int tap = 0; tap < reach; tap += step) EACH_SPAN best[i] = EXTREME(SPAN_AT(tap), best[i]);
  EACH_SPAN STORE_ALIGNED(SAMPLE, to + i * sizeof(VEC(SAMPLE)), best[i]);
}

KERNEL brick_grey(INPUT(image), int2 size, int2 origin, int2 direction, int reach, int step, int greatest,
                  float beyond, int2 target_size, OUTPUT(target)) {
  const VEC(SAMPLE) outside = SPLAT(SAMPLE, beyond);
  const long pitch = direction.x * sizeof(SAMPLE) + direction.y * image_at.s1;
  const int2 work = (int2)((target_size.x + SPANS_AT_ONCE - 1) / SPANS_AT_ONCE, target_size.y);
  FOR_EACH_SPAN (part, y, work) {
    const int left = part * SPANS_AT_ONCE;
    const int right = left + SPANS_AT_ONCE * LANES;
    const int2 first = origin + (int2)(left, y);
    const int2 last = origin + (int2)(right - 1, y) + reach * direction;
    if (first.x >= 0 && first.y >= 0 && last.x < size.x && last.y < size.y && right - LANES < target_size.x) {
      global const uchar* from = ROW(image, first.y) + first.x * sizeof(SAMPLE);
      global uchar* to = ROW(target, y) + left * sizeof(SAMPLE);
      greatest ? slide_inside(from, pitch, reach, step, true, to)
               : slide_inside(from, pitch, reach, step, false, to);
      continue;
    }
    for (int x = left; x < MIN(right, target_size.x); x += LANES) {
      VEC(SAMPLE) best = SPLAT(SAMPLE, greatest ? LOWEST : HIGHEST);
      for (int tap = 0; tap < reach + step; tap += step) {
        const int2 at = origin + (int2)(x, y) + MIN(tap, reach) * direction;
        const VEC(SAMPLE) samples = load_or(PASS(image), size, at.x, at.y, outside);
        best = EXTREME(samples, best);
      }
      STORE_ALIGNED(SAMPLE, ROW(target, y) + x * sizeof(SAMPLE), best);
    }
  }
}
