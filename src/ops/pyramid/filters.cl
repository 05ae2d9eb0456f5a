// The 1 4 6 4 1 filter of the pyramids, down and up, on planes of SAMPLE. Sums have the type SUM, and floats
// are added in OpenCV's order. A program has this text once for each ROLE, which ends the names in it.
// Borders take no branches, across which a GPU would not overlap loads.

#define NAMED(name) JOIN(name, ROLE)

typedef VEC(SUM) NAMED(sums_of_);

// `c` and `d` are the columns 2x and 2x + 1 for each x of a span, and `e` those after them.
INLINE VEC(SUM) NAMED(filter_along_)(SUM before_before, SUM before, VEC(SUM) c, VEC(SUM) d, VEC(SUM) e) {
  const VEC(SUM) a = (VEC(SUM))(before_before, WITHOUT_LAST(c));
  const VEC(SUM) b = (VEC(SUM))(before, WITHOUT_LAST(d));
  return c * (SUM)6 + ((b + d) * (SUM)4 + (a + e));
}

// The same of two spans, and the single columns around them.
INLINE VEC(SUM) NAMED(filter_spans_)(SUM before_before, SUM before, VEC(SUM) low, VEC(SUM) high, SUM next) {
  const VEC(SUM) c = (VEC(SUM))(low.even, high.even);
  return NAMED(filter_along_)(before_before, before, c, (VEC(SUM))(low.odd, high.odd),
                              (VEC(SUM))(WITHOUT_FIRST(c), next));
}

// The same of an aligned row, for the span at `x` of the next level.
INLINE VEC(SUM) NAMED(filter_row_)(global const uchar* bytes, int x, int width, bool may_be_odd) {
  global const SAMPLE* row = (global const SAMPLE*)bytes + 2 * x;
  const VEC(SUM) low = CONVERT(SUM, LOAD_ALIGNED(SAMPLE, row));
  const VEC(SUM) high = CONVERT(SUM, LOAD_ALIGNED(SAMPLE, row + LANES));
  const VEC(SUM) c = (VEC(SUM))(low.even, high.even);
  VEC(SUM) d = (VEC(SUM))(low.odd, high.odd);
  VEC(SUM) e = (VEC(SUM))(WITHOUT_FIRST(c), (SUM)row[2 * LANES]);
  const SUM last = MIN((width - 1) / 2 - x, LANES);
#define AT_LAST(mirrored, usual) (CONVERT(SUM, LANE_NUMBERS) == last ? (mirrored) : (usual))
#define MIRRORED(column) row[mirror101(column, width) - 2 * x]
  if (may_be_odd && width % 2 != 0) {
    d = AT_LAST(SPLAT(SUM, MIRRORED(width)), d);
    e = AT_LAST(SPLAT(SUM, MIRRORED(width + 1)), e);
  } else {
    e = AT_LAST(c, e);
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

// `own` lies under the span, between `left` and `right`. OpenCV mirrors at the start of an axis and repeats
// at its end.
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
