// A group walks down a tile. Each work-item keeps running totals, over the window's rows, along the 16
// columns where its pixels' windows start, and finds those where they end in local memory. The last few only
// supply columns.

typedef JOIN(SUM, 2) Sums;

// No window reaches further than one reflection.
INLINE int folded(int i, int n) {
  const int positive = MAX(i, -1 - i);
  return MAX(MIN(positive, 2 * n - 1 - positive), 0);
}

// Any 16 columns of the mirrored image lie among 16 of the image, from `first` on.
typedef struct {
  int first;
  bool is_mirrored;
  // For each word, pick_bytes()'s digits within 8 of those bytes, and above them the digits that choose
  // the 8.
  uint4 digits;
} Columns;

INLINE Columns find_columns(int x, int width) {
  Columns columns = {MAX(MIN(MAX(x, -LANES - x), MIN(width, 2 * width - x) - LANES), 0),
                     x < 0 || x + LANES > width, 0};
  if (!columns.is_mirrored) return columns;
  UNROLL for (int i = 0; i < LANES; ++i) {
    const uint place = folded(x + i, width) - columns.first;
    LANE(uint, columns.digits, i / 4) |= ((place & 7) | (i % 4 + (place & 8) / 2) << 16) << i % 4 * 4;
  }
  return columns;
}

INLINE uint4 in_order(Fetched fetched, Columns columns) {
  const uint4 words = words_of(fetched);
  if (!columns.is_mirrored) return words;
  uint4 ordered;
  UNROLL for (int i = 0; i < 4; ++i) {
    const uint digits = LANE(uint, columns.digits, i);
    LANE(uint, ordered, i) = pick_bytes(pick_bytes(words.s0, words.s1, digits),
                                        pick_bytes(words.s2, words.s3, digits), digits >> 16);
  }
  return ordered;
}

#define FETCH_ROW(row) fetch_words(ROW(image, folded(row, size.y)) + columns.first)

// `totals[i]` is over the first i columns, in `count` rows.
INLINE void start_totals(INPUT(image), int2 size, Columns columns, int top, int count, Sums* totals) {
  uint sums[LANES] = {0};
  uint squares[LANES] = {0};
  _Pragma("nounroll") for (int done = 0; done < count; done += 4) {
    Fetched fetched[4];
    UNROLL for (int i = 0; i < 4; ++i) fetched[i] = FETCH_ROW(top + done + i);
    uint4 rows[4];
    UNROLL for (int i = 0; i < 4; ++i) rows[i] = done + i < count ? in_order(fetched[i], columns) : (uint4)0;
    UNROLL for (int i = 0; i < LANES; ++i) {
#define WORD(row) LANE(uint, rows[row], i / 4)
      uint4 turned = transpose_bytes(WORD(0), WORD(1), WORD(2), WORD(3));
      const uint column = LANE(uint, turned, i % 4);
      sums[i] = add_byte_products(sums[i], column, 0x01010101);
      squares[i] = add_byte_products(squares[i], column, column);
    }
  }
  UNROLL for (int i = 0; i < LANES; ++i) totals[i + 1] = totals[i] + (Sums)(sums[i], squares[i]);
}

// The changes fit an int.
INLINE void move_down(Sums* totals, uint4 entering, uint4 leaving) {
  int change = 0;
  int squares_in = 0;
  int squares_out = 0;
  UNROLL for (int i = 0; i < LANES; ++i) {
    const int in = pick_bytes(LANE(uint, entering, i / 4), 0, 0x4440 + i % 4);
    const int out = pick_bytes(LANE(uint, leaving, i / 4), 0, 0x4440 + i % 4);
    change += in - out;
    squares_in += in * in;
    squares_out += out * out;
    totals[i + 1] += (Sums)(change, squares_in - squares_out);
  }
}

// A byte for each margin: 1 unless it is negative.
INLINE uint4 ink_of(float16 margins) {
  const uint16 bits = as_uint16(margins);
#define TOPS(four) pick_bytes(pick_bytes(four.s0, four.s1, 0x73), pick_bytes(four.s2, four.s3, 0x73), 0x5410)
  return ~(uint4)(TOPS(bits.s0123), TOPS(bits.s4567), TOPS(bits.s89ab), TOPS(bits.scdef)) >> 7 & 0x01010101;
}

// With a copy of the body for each odd remainder its places are constants, but PoCL would take minutes.
#ifdef CLANG_ON_CPU
#define FOR_ONE_REST(rest, value) for (int rest = value; rest < LANES; rest = LANES)
#else
#define FOR_ONE_REST(rest, value) UNROLL for (int rest = 1; rest < LANES; rest += 2) if (rest == value)
#endif

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void sauvola_tiles(
    INPUT(image), int2 size, int radius, float reciprocal, float k, global const ushort* least_variances,
    int2 tile, SINK_PARAMETERS) {
  local Sums before[LANES + 1][ITEMS];
  const uint side = 2 * radius + 1;
  const Rule rule = {side * side, reciprocal, k, least_variances};
  const int item = get_local_id(0);
  const int across = (size.x + tile.x - 1) / tile.x;
  const int x = (int)get_group_id(0) % across * tile.x + item * LANES;
  const int top = (int)get_group_id(0) / across * tile.y;
  const bool supplies = item * LANES < tile.x + side && x < size.x + 2 * radius;
  const bool decides = item * LANES < tile.x && x < size.x;
  const Columns columns = find_columns(x - radius, size.x);

  Sums own[LANES + 1];
  UNROLL for (int i = 0; i <= LANES; ++i) own[i] = 0;
  before[0][item] = 0;
  Fetched entering = {0};
  Fetched leaving = {0};
  if (supplies) {
    start_totals(PASS(image), size, columns, top - radius, side - 1, own);
    entering = FETCH_ROW(top + radius);
  }
  for (int y = top; y < MIN(top + tile.y, size.y); ++y) {
    if (supplies) {
      move_down(own, in_order(entering, columns), in_order(leaving, columns));
      // These loads have the rest of the row's work to arrive in.
      entering = FETCH_ROW(y + radius + 1);
      leaving = FETCH_ROW(y - radius);
    }
    global const uchar* centres = ROW(image, y) + (decides ? x : 0);
#if ALIGNED
    const uint4 values = *(global const uint4*)centres;
#else
    const uint4 values = words_of(fetch_words(centres));
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 1; i <= LANES; ++i) before[i][item] = own[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!decides) continue;

    const int last = item + side / LANES;
    Sums whole = 0;
    for (int other = item; other < last; ++other) whole += before[LANES][other];
    const Sums one_more = whole + before[LANES][last];
// Of the columns from this work-item's first up to the `end`th of the last one's.
#define UP_TO(end) ((end) < LANES ? whole + before[end][last] : one_more + before[(end)-LANES][last + 1])
    VEC(SUM) sums = 0;
    VEC(SUM) squares = 0;
    FOR_ONE_REST (rest, side % LANES) {
      UNROLL for (int i = 0; i < LANES; ++i) {
        const Sums window = UP_TO(rest + i) - own[i];
        LANE(SUM, sums, i) = window.s0;
        LANE(SUM, squares, i) = window.s1;
      }
    }
    float16 margins;
    const bool settled = find_margins(rule, from_words_uchar((const uint*)&values), sums, squares, &margins);
    uint4 words = ink_of(margins);
    if (!settled) {
      uint bits = 0;
      _Pragma("nounroll") for (int i = 0; i < LANES; ++i) {
        const Sums window = UP_TO(side % LANES + i) - before[i][item];
        bits |= is_ink(rule, centres[i], window.s0, window.s1) << i;
      }
      // The product spreads four bits over four bytes.
      words = ((uint4)bits >> (uint4)(0, 4, 8, 12) & 15) * 0x204081 & 0x01010101;
    }
    const uchar16 ink = from_words_uchar((const uint*)&words);
    emit(SINK_ARGUMENTS, x, y, &ink);
  }
}
