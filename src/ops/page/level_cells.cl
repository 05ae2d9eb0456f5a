// The second step to the model's input: how to stretch the greys around each cell, so that pale ink looks
// like dark ink. The first plane of `levels` gets twice the middle grey, with the gain in the high half. The
// second gets the contrast that was there. Each row has a copy of its first cell before it, and of its last
// after it. training/model.py has the same numbers.

// The range of the greys becomes nearly 80 steps. The gain is in 64ths.
#define STRETCHED_RANGE (80 * 64)
// A smaller range than about this is grain, and is not stretched as far.
#define GRAIN(high) (6 + (high) / 16)
// The range that counts as half the greatest contrast.
#define MIDDLE_CONTRAST(high) (16 + (high) / 8)

INLINE VEC(int) load_extremes(INPUT(extremes), int2 cells, int x, int y) {
  global const ushort* row = (global const ushort*)ROW(extremes, CLAMP(y, 0, cells.y - 1));
  if (x >= 0 && x + LANES <= cells.x) return CONVERT(int, LOAD(ushort, row + x));
  VEC(int) pairs;
  UNROLL_ON_GPU for (int i = 0; i < LANES; ++i) LANE(int, pairs, i) = row[CLAMP(x + i, 0, cells.x - 1)];
  return pairs;
}

KERNEL level_cells(INPUT(extremes), int2 cells, OUTPUT(levels)) {
  FOR_EACH_SPAN (x, y, cells) {
    VEC(int) low = 255;
    VEC(int) high = 0;
    UNROLL_ON_GPU for (int i = 0; i < 9; ++i) {
      const VEC(int) pairs = load_extremes(PASS(extremes), cells, x + i % 3 - 1, y + i / 3 - 1);
      low = MIN(low, pairs & 255);
      high = MAX(high, pairs >> 8);
    }
    const VEC(int) range = high - low;
    VEC(int)
    words[2] = {(high + low) | STRETCHED_RANGE / (range + GRAIN(high)) << 16,
                127 * range / (range + MIDDLE_CONTRAST(high))};
    FOR_EACH_CHANNEL (plane, 2) {
      global int* row = (global int*)PLANE_ROW(levels, plane, y) + 1;
      STORE(int, row + x, words[plane]);
      if (x == 0) row[-1] = LANE(int, words[plane], 0);
      if (x + LANES >= cells.x) row[cells.x] = LANE(int, words[plane], cells.x - 1 - x);
    }
  }
}
