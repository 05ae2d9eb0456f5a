// The gate is a layer with a word for each cell of 8 by 8 pixels: the odds of ink in its four quarters. A
// cell is open if any of them is at least OPEN_ODDS, and elsewhere the odds of ink are zero.

// Of words, or of vectors of them. The sum carries into a byte's top bit if its other bits are enough.
#define OPEN_QUARTERS(words) \
  (((((words)&0x7f7f7f7f) + (128 - OPEN_ODDS) * 0x01010101) | (words)) & (int)0x80808080)

// A span of quads gets -1 where its cell is open.
INLINE VEC(int) open_places(INPUT(gate), int x, int y) {
#if LANES == 16
  const int16 cells = LOAD_N(int, 4, ROW(gate, y / 4) + x).s0000111122223333;
#else
  const int4 cells = *(global const int*)(ROW(gate, y / 4) + x);
#endif
  return OPEN_QUARTERS(cells) != 0;
}

// `reach.y` is at most a cell. The zeros beside each row of the gate stand for the cells beyond it.
INLINE bool is_near_open_cell(INPUT(gate), int2 reach, int2 size, int x, int y) {
  const int left = (x - reach.y) >> reach.x;
  const int count = ((MIN(x + LANES, size.x) - 1 + reach.y) >> reach.x) + 1 - left;
  VEC(int) open = 0;
  for (int row = MAX(y - reach.y, 0) >> reach.x; row <= MIN(y + reach.y, size.y - 1) >> reach.x; ++row) {
    const VEC(int) cells = LOAD(int, ROW(gate, row) + 4 * left);
    open |= OPEN_QUARTERS(LANE_NUMBERS < count ? cells : 0);
  }
  return ANY(open != 0);
}
