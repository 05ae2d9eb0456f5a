// A group walks down a tile. Each work-item keeps the sums over the window's rows for the 16 columns where
// its pixels' windows start, and finds those where they end in local memory. The last few only supply
// columns.

// No window reaches further than one reflection.
INLINE int folded(int i, int n) {
  const int positive = MAX(i, -1 - i);
  return MAX(MIN(positive, 2 * n - 1 - positive), 0);
}

INLINE bool is_inside(int x, int width) {
  return x >= 0 && x + LANES <= width;
}

INLINE uchar16 load_mirrored(INPUT(image), int2 size, int x, int y) {
  global const uchar* row = ROW(image, folded(y, size.y));
  if (is_inside(x, size.x)) return LOAD_NEAR(uchar, row + x);
  uchar16 values;
  UNROLL for (int i = 0; i < LANES; ++i) LANE(uchar, values, i) = row[folded(x + i, size.x)];
  return values;
}

// Over `count` rows. Mirrored columns are sorted out afterwards, so that no branch keeps loads from
// overlapping.
INLINE void sum_columns(INPUT(image), int2 size, int x, int top, int count, uint16* sums, uint16* squares) {
  const int first = MAX(MIN(MAX(x, -LANES - x), MIN(size.x, 2 * size.x - x) - LANES), 0);
  *sums = *squares = 0;
  _Pragma("unroll 8") for (int y = top; y < top + count; ++y) {
    const uint16 values = convert_uint16(LOAD_NEAR(uchar, ROW(image, folded(y, size.y)) + first));
    *sums += values;
    *squares += values * values;
  }
  if (is_inside(x, size.x)) return;
  uint16 places;
  UNROLL for (int i = 0; i < LANES; ++i) LANE(uint, places, i) = folded(x + i, size.x) - first;
  *sums = shuffle(*sums, places);
  *squares = shuffle(*squares, places);
}

typedef JOIN(SUM, 2) Sums;

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void sauvola_tiles(
    INPUT(image), int2 size, int radius, float reciprocal, float k, global const ushort* least_variances,
    int2 tile, SINK_PARAMETERS) {
  // For each work-item, the totals of its first 0 to 16 columns.
  local Sums before[LANES + 1][ITEMS];
  const int side = 2 * radius + 1;
  const Rule rule = {side * side, reciprocal, k, least_variances};
  const int item = get_local_id(0);
  const int across = (size.x + tile.x - 1) / tile.x;
  const int x = (int)get_group_id(0) % across * tile.x + item * LANES;
  const int top = (int)get_group_id(0) / across * tile.y;
  const bool supplies = x < size.x + 2 * radius;
  const bool decides = item * LANES < tile.x && x < size.x;
#define COLUMNS_AT(y) (supplies ? load_mirrored(PASS(image), size, x - radius, y) : (uchar16)0)

  uint16 sums = 0;
  uint16 squares = 0;
  if (supplies) sum_columns(PASS(image), size, x - radius, top - radius - 1, side, &sums, &squares);
  uchar16 entering = COLUMNS_AT(top + radius);
  uchar16 leaving = COLUMNS_AT(top - radius - 1);
  for (int y = top; y < MIN(top + tile.y, size.y); ++y) {
    const uint16 in = convert_uint16(entering);
    const uint16 out = convert_uint16(leaving);
    sums += in - out;
    squares += (in - out) * (in + out);
    // These loads have the rest of the row's work to arrive in.
    entering = COLUMNS_AT(y + radius + 1);
    leaving = COLUMNS_AT(y - radius);
    uchar16 values = 0;
    if (decides) values = LOAD_NEAR(uchar, ROW(image, y) + x);

    Sums own[LANES + 1];
    own[0] = 0;
    UNROLL for (int i = 0; i < LANES; ++i) own[i + 1] =
        own[i] + (Sums)(LANE(uint, sums, i), LANE(uint, squares, i));
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i <= LANES; ++i) before[i][item] = own[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (decides) {
      const int last = item + side / LANES;
      Sums whole = 0;
      for (int other = item; other < last; ++other) whole += before[LANES][other];
      const Sums one_more = whole + before[LANES][last];
      VEC(SUM) window_sums;
      VEC(SUM) window_squares;
      UNROLL for (int i = 0; i < LANES; ++i) {
        const int end = side % LANES + i;
        const Sums window =
            (end < LANES ? whole : one_more) + before[end % LANES][last + end / LANES] - own[i];
        LANE(SUM, window_sums, i) = window.s0;
        LANE(SUM, window_squares, i) = window.s1;
      }
      const uchar16 ink = is_ink(rule, values, window_sums, window_squares);
      emit(SINK_ARGUMENTS, x, y, &ink);
    }
  }
}
