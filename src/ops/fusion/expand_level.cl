// The span at `x` in the rows 2y and 2y + 1 of the next finer level. The rim repeats, unless it wraps.

INLINE int beside(int i, int size, int wraps) {
  return i < 0 ? (wraps ? size - 1 : 0) : i < size ? i : wraps ? 0 : size - 1;
}

INLINE void expand_level(INPUT(level), int2 size, int2 wraps, int plane, int x, int y,
                         VEC(float) * two_rows) {
  const int column = x >> 1;
  HALF(float) own[3];
  float left[3];
  float right[3];
  UNROLL for (int i = 0; i < 3; ++i) {
    global const LEVEL* row =
        (global const LEVEL*)PLANE_ROW(level, plane, beside(y + i - 1, size.y, wraps.y));
    own[i] = CONVERT_HALF(float, LOAD_HALF(LEVEL, row + column));
    if (i == 2) FORESEE(LEVEL, row, column);
    left[i] = row[beside(column - 1, size.x, wraps.x)];
    right[i] = row[beside(column + HALF_LANES, size.x, wraps.x)];
    if (column + HALF_LANES > size.x) own[i] = LANE_NUMBERS.lo < size.x - column ? own[i] : right[i];
  }
  // The rim is dealt with, so the filter is told of a place far from any.
#define SUM float
  two_rows[0] = spread_along_floats(ON_ROW(left), ON_ROW(own), ON_ROW(right), 1, INT_MAX);
  two_rows[1] = spread_along_floats(BETWEEN_ROWS(left), BETWEEN_ROWS(own), BETWEEN_ROWS(right), 1, INT_MAX);
#undef SUM
}
