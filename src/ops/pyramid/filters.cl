// The 1 4 6 4 1 filter of the pyramids, down and up, on planes of SAMPLE with aligned rows.
// Sums have the type SUM. Floats are added in OpenCV's order.

#if LANES == 16
#define HALF(T) JOIN(T, 8)
#define WITHOUT_LAST(v) (v).lo, (v).s89ab, (v).scd, (v).se
#define WITHOUT_FIRST(v) (v).s12345678, (v).s9abc, (v).sde, (v).sf
#define HALF_WITHOUT_LAST(v) (v).s0123, (v).s45, (v).s6
#define HALF_WITHOUT_FIRST(v) (v).s1234, (v).s56, (v).s7
#define WEAVE(a, b) a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7
#else
#define HALF(T) JOIN(T, 4)
#define WITHOUT_LAST(v) (v).s0123, (v).s45, (v).s6
#define WITHOUT_FIRST(v) (v).s1234, (v).s56, (v).s7
#define HALF_WITHOUT_LAST(v) (v).s01, (v).s2
#define HALF_WITHOUT_FIRST(v) (v).s12, (v).s3
#define WEAVE(a, b) a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3
#endif

#if SCHEDULE_CPU
#define LOAD_HALF(T, p) LOAD_N(T, 8, p)
#else
#define LOAD_HALF(T, p) (*(global const HALF(T)*)(p))
#endif
#ifdef CLANG_ON_CPU
#define CONVERT_HALF(T, v) __builtin_convertvector(v, HALF(T))
#else
#define CONVERT_HALF(T, v) JOIN(convert_, HALF(T))(v)
#endif

// Mirrored without repeating the edge (cb|abc), for places at most 2 outside.
INLINE int mirror101(int i, int n) {
  i = i < 0 ? -i : i;
  i = i < n ? i : 2 * n - 2 - i;
  return MAX(i, 0);
}

// The filter along a row, centred on columns 2x, 2x + 2 and so on.
INLINE VEC(SUM) halve_row(global const SAMPLE* row, int x, int width) {
  const VEC(SUM) low = CONVERT(SUM, LOAD_ALIGNED(SAMPLE, row + 2 * x));
  const VEC(SUM) high = CONVERT(SUM, LOAD_ALIGNED(SAMPLE, row + 2 * x + LANES));
  const int after_last = (width + 1) & ~1;
  const SUM next = row[mirror101(MIN(2 * (x + LANES), after_last), width)];

  const VEC(SUM) c = (VEC(SUM))(low.even, high.even);
  VEC(SUM) d = (VEC(SUM))(low.odd, high.odd);
  VEC(SUM) e = (VEC(SUM))(WITHOUT_FIRST(c), next);
  const VEC(SUM) a = (VEC(SUM))((SUM)row[mirror101(2 * x - 2, width)], WITHOUT_LAST(c));
  const VEC(SUM) b = (VEC(SUM))((SUM)row[mirror101(2 * x - 1, width)], WITHOUT_LAST(d));
  if (2 * (x + LANES) > width) {
    const SUM last = after_last / 2 - 1 - x;
    d = CONVERT(SUM, LANE_NUMBERS) == last ? SPLAT(SUM, row[mirror101(after_last - 1, width)]) : d;
    e = CONVERT(SUM, LANE_NUMBERS) == last ? SPLAT(SUM, next) : e;
  }
  return c * (SUM)6 + ((b + d) * (SUM)4 + (a + e));
}

// A span of the next coarser level. `size` is that of `level`.
INLINE VEC(SUM) reduced(INPUT(level), int2 size, int plane, int x, int y) {
  VEC(SUM) rows[5];
  UNROLL for (int i = 0; i < 5; ++i) {
    rows[i] = halve_row((global const SAMPLE*)PLANE_ROW(level, plane, mirror101(2 * y + i - 2, size.y)), x, size.x);
  }
  const VEC(SUM) sum = ((rows[1] + rows[3]) + rows[2]) * (SUM)4 + ((rows[0] + rows[4]) + (rows[2] + rows[2]));
#if SUM_IS_FLOAT
  return sum * (1.0f / 256);
#else
  return (sum + (SUM)128) >> 8;
#endif
}

// A span of the next finer level. OpenCV mirrors at the start of an axis and repeats at its end.
INLINE VEC(SUM) expanded(INPUT(level), int2 size, int plane, int x, int y) {
  const int column = x >> 1;
  const int before = mirror101(column - 1, size.x);
  const int after = MIN(column + LANES / 2, size.x - 1);
  const bool between_rows = y & 1;
  HALF(SUM) own = 0;
  SUM left = 0;
  SUM right = 0;
  UNROLL for (int i = 0; i < 3; ++i) {
    const int at = i == 0 ? mirror101((y >> 1) - 1, size.y) : MIN((y >> 1) + i - 1, size.y - 1);
    global const SAMPLE* row = (global const SAMPLE*)PLANE_ROW(level, plane, at);
    if (between_rows && i == 0) continue;
    const SUM weight = between_rows ? 4 : i == 1 ? 6 : 1;
    own += CONVERT_HALF(SUM, LOAD_HALF(SAMPLE, row + column)) * weight;
    left += row[before] * weight;
    right += row[after] * weight;
  }
  const HALF(SUM) previous = (HALF(SUM))(left, HALF_WITHOUT_LAST(own));
  HALF(SUM) next = (HALF(SUM))(HALF_WITHOUT_FIRST(own), right);
  if (column + LANES / 2 > size.x) {
    next = CONVERT_HALF(SUM, LANE_NUMBERS.lo) == (SUM)(size.x - 1 - column) ? own : next;
  }
  const HALF(SUM) on = previous + own * (SUM)6 + next;
  const HALF(SUM) between = (own + next) * (SUM)4;
  const VEC(SUM) sum = (VEC(SUM))(WEAVE(on, between));
#if SUM_IS_FLOAT
  return sum * (1.0f / 64);
#else
  return (sum + (SUM)32) >> 6;
#endif
}
