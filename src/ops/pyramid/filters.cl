// The 1 4 6 4 1 filter of the pyramids, down and up, on planes of SAMPLE with aligned rows.
// Sums have the type SUM. Floats are added in OpenCV's order.

#if LANES == 16
#define HALF(T) JOIN(T, 8)
#define WITHOUT_LAST(v) (v).lo, (v).s89ab, (v).scd, (v).se
#define WITHOUT_FIRST(v) (v).s12345678, (v).s9abc, (v).sde, (v).sf
#define HALF_WITHOUT_LAST(v) (v).s0123, (v).s45, (v).s6
#define HALF_WITHOUT_FIRST(v) (v).s1234, (v).s56, (v).s7
#define WEAVE(a, b) \
  a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7
#elif LANES == 8
#define HALF(T) JOIN(T, 4)
#define WITHOUT_LAST(v) (v).lo, (v).s45, (v).s6
#define WITHOUT_FIRST(v) (v).s1234, (v).s56, (v).s7
#define HALF_WITHOUT_LAST(v) (v).s01, (v).s2
#define HALF_WITHOUT_FIRST(v) (v).s12, (v).s3
#define WEAVE(a, b) a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3
#else
#define HALF(T) JOIN(T, 2)
#define WITHOUT_LAST(v) (v).s01, (v).s2
#define WITHOUT_FIRST(v) (v).s12, (v).s3
#define HALF_WITHOUT_LAST(v) (v).s0
#define HALF_WITHOUT_FIRST(v) (v).s1
#define WEAVE(a, b) a.s0, b.s0, a.s1, b.s1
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

// What the filter needs of a row for the span at `x` of the next level: the columns 2x, 2x + 2 and so on
// in two halves, and single ones around them.
typedef struct {
  VEC(SUM) low, high;
  SUM before_before, before, last, next;
} Window;

INLINE Window load_window(global const SAMPLE* row, int x, int width) {
  const int after = MIN(2 * (x + LANES), (width + 1) & ~1);
  Window window;
  window.low = CONVERT(SUM, LOAD_ALIGNED(SAMPLE, row + 2 * x));
  window.high = CONVERT(SUM, LOAD_ALIGNED(SAMPLE, row + 2 * x + LANES));
  window.before_before = row[mirror101(2 * x - 2, width)];
  window.before = row[mirror101(2 * x - 1, width)];
  window.last = after > width ? row[mirror101(after - 1, width)] : 0;
  window.next = row[mirror101(after, width)];
  return window;
}

INLINE VEC(SUM) filter_along(Window window, int x, int width) {
  const VEC(SUM) c = (VEC(SUM))(window.low.even, window.high.even);
  VEC(SUM) d = (VEC(SUM))(window.low.odd, window.high.odd);
  VEC(SUM) e = (VEC(SUM))(WITHOUT_FIRST(c), window.next);
  const VEC(SUM) a = (VEC(SUM))(window.before_before, WITHOUT_LAST(c));
  const VEC(SUM) b = (VEC(SUM))(window.before, WITHOUT_LAST(d));
  if (2 * (x + LANES) > width) {
    const SUM last = (width - 1) / 2 - x;
    if (width & 1) d = CONVERT(SUM, LANE_NUMBERS) == last ? SPLAT(SUM, window.last) : d;
    e = CONVERT(SUM, LANE_NUMBERS) == last ? SPLAT(SUM, window.next) : e;
  }
  return c * (SUM)6 + ((b + d) * (SUM)4 + (a + e));
}

#define FILTER_DOWN(rows, part)                              \
  (((rows[1] part + rows[3] part) + rows[2] part) * (SUM)4 + \
   ((rows[0] part + rows[4] part) + (rows[2] part + rows[2] part)))

// A span of the next coarser level. `size` is that of `level`.
INLINE VEC(SUM) reduced(INPUT(level), int2 size, int plane, int x, int y) {
  Window rows[5];
  UNROLL for (int i = 0; i < 5; ++i) {
    rows[i] = load_window((global const SAMPLE*)PLANE_ROW(level, plane, mirror101(2 * y + i - 2, size.y)), x,
                          size.x);
  }
#if SUM_IS_FLOAT
  VEC(SUM) filtered[5];
  UNROLL for (int i = 0; i < 5; ++i) filtered[i] = filter_along(rows[i], x, size.x);
  return FILTER_DOWN(filtered, ) * (1.0f / 256);
#else
  // Integers may be added in any order, and this one filters along one row instead of five.
  const Window sums = {FILTER_DOWN(rows, .low),           FILTER_DOWN(rows, .high),
                       FILTER_DOWN(rows, .before_before), FILTER_DOWN(rows, .before),
                       FILTER_DOWN(rows, .last),          FILTER_DOWN(rows, .next)};
  return (filter_along(sums, x, size.x) + (SUM)128) >> 8;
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
    const SUM weight = between_rows ? (i == 0 ? 0 : 4) : (i == 1 ? 6 : 1);
    // Zero times an infinity would not be zero.
    if (SUM_IS_FLOAT && weight == 0) continue;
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
