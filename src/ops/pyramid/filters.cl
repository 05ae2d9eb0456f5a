// The 1 4 6 4 1 filter of the pyramids, down and up, on planes of SAMPLE. Sums have the type SUM, and floats
// are added in OpenCV's order. The borders are handled without branches, because a GPU does not overlap loads
// across a branch.
//
// A program holds this text once for each kind of plane, and ROLE ends the names in it. With the ROLE
// `pixels`, NAMED(filter_row_) is filter_row_pixels, and its sums are sums_of_pixels.

#define NAMED(name) JOIN(name, ROLE)

typedef VEC(SUM) NAMED(sums_of_);

// Filters along x. For each x of the coarser span, the five taps `a` to `e` are the columns 2x - 2 to 2x + 2.
// `a` and `b` are `c` and `d` moved by one lane, with the two columns before the span moved in.
INLINE VEC(SUM) NAMED(filter_along_)(SUM before_before, SUM before, VEC(SUM) c, VEC(SUM) d, VEC(SUM) e) {
  const VEC(SUM) a = (VEC(SUM))(before_before, WITHOUT_LAST(c));
  const VEC(SUM) b = (VEC(SUM))(before, WITHOUT_LAST(d));
  return c * (SUM)6 + ((b + d) * (SUM)4 + (a + e));
}

// Filters two spans along x, given the two columns before them and the one after.
INLINE VEC(SUM) NAMED(filter_spans_)(SUM before_before, SUM before, VEC(SUM) low, VEC(SUM) high, SUM next) {
  const VEC(SUM) c = (VEC(SUM))(low.even, high.even);
  return NAMED(filter_along_)(before_before, before, c, (VEC(SUM))(low.odd, high.odd),
                              (VEC(SUM))(WITHOUT_FIRST(c), next));
}

// Filters an aligned row of this width along x, for the span at `x` of the coarser level.
INLINE VEC(SUM) NAMED(filter_row_)(global const uchar* bytes, int x, int width, bool may_be_odd) {
  global const SAMPLE* row = (global const SAMPLE*)bytes + 2 * x;
  const VEC(SUM) low = CONVERT(SUM, LOAD_ALIGNED(SAMPLE, row));
  const VEC(SUM) high = CONVERT(SUM, LOAD_ALIGNED(SAMPLE, row + LANES));
  const VEC(SUM) c = (VEC(SUM))(low.even, high.even);
  VEC(SUM) d = (VEC(SUM))(low.odd, high.odd);
  VEC(SUM) e = (VEC(SUM))(WITHOUT_FIRST(c), (SUM)row[2 * LANES]);
  // The taps of the row's last pixel pass its end, and are mirrored.
  const SUM last_lane = MIN((width - 1) / 2 - x, LANES);
  const VEC(SUM) lanes = CONVERT(SUM, LANE_NUMBERS);
  if (may_be_odd && width % 2 != 0) {
    d = lanes == last_lane ? SPLAT(SUM, row[mirror101(width, width) - 2 * x]) : d;
    e = lanes == last_lane ? SPLAT(SUM, row[mirror101(width + 1, width) - 2 * x]) : e;
  } else {
    e = lanes == last_lane ? c : e;
  }
  return NAMED(filter_along_)(x > 0 ? row[-2] : e.s0, x > 0 ? row[-1] : d.s0, c, d, e);
}

// A span of the next coarser level, from five rows that were filtered along.
INLINE VEC(SAMPLE) NAMED(filter_down_)(const VEC(SUM) * rows) {
  const VEC(SUM) sum = ((rows[1] + rows[3]) + rows[2]) * (SUM)4 + ((rows[0] + rows[4]) + (rows[2] + rows[2]));
#if SUM_IS_FLOAT
  return sum * (1.0f / 256);
#else
  return CONVERT(SAMPLE, (sum + (SUM)128) >> 8);
#endif
}

// Doubles the half span `own` along x. It starts at `column` of the coarser level, and `left` and `right` are
// its neighbours. OpenCV mirrors at the start of an axis, and repeats the last sample at its end.
INLINE VEC(SUM) NAMED(spread_along_)(SUM left, HALF(SUM) own, SUM right, int column, int width) {
  HALF(SUM) previous = (HALF(SUM))(left, HALF_WITHOUT_LAST(own));
  HALF(SUM) next = (HALF(SUM))(HALF_WITHOUT_FIRST(own), right);
  const HALF(SUM) lanes = CONVERT_HALF(SUM, LANE_NUMBERS.lo);
  next = lanes == (SUM)MIN(width - 1 - column, LANES) ? own : next;
  if (ALIGNED) {
    previous.s0 = column == 0 ? next.s0 : left;
  } else {
    previous = lanes == (SUM)(column <= 0 ? -column : LANES) ? next : previous;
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

// The span at `x` in the rows `y` and `y + 1` of the next finer level. Both are even, and `x` may be
// negative where there is memory before the level.
INLINE void NAMED(expand_)(INPUT(level), int2 size, int plane, int x, int y, VEC(SUM) * two_rows) {
  const int column = x >> 1;
  HALF(SUM) own[3];
  SUM left[3];
  SUM right[3];
  UNROLL for (int i = 0; i < 3; ++i) {
    const int at = i == 0 ? mirror101((y >> 1) - 1, size.y) : MIN((y >> 1) + i - 1, size.y - 1);
    global const SAMPLE* from = (global const SAMPLE*)PLANE_ROW(level, plane, at) + column;
    own[i] = CONVERT_HALF(SUM, LOAD_HALF(SAMPLE, from));
    left[i] = column > 0 ? from[-1] : 0;
    right[i] = from[HALF_LANES];
  }
  // The first of the two rows lies on a coarser row, and the second between two.
#define ON_ROW(v) (v[0] + v[1] * (SUM)6 + v[2])
#define BETWEEN_ROWS(v) ((v[1] + v[2]) * (SUM)4)
  two_rows[0] = NAMED(spread_along_)(ON_ROW(left), ON_ROW(own), ON_ROW(right), column, size.x);
  two_rows[1] =
      NAMED(spread_along_)(BETWEEN_ROWS(left), BETWEEN_ROWS(own), BETWEEN_ROWS(right), column, size.x);
}

#undef ROLE
#undef SAMPLE
#undef SUM
#undef SUM_IS_FLOAT
