// Where the pyramid's filter finds its samples near the rim of a level.

// The row or column that stands for `i`, or -1 for none.
INLINE int wrapped(int i, int size, int wraps) {
  if (i >= 0 && i < size) return i;
  return wraps ? (i + 2 * size) % size : -1;
}

// The five rows under a row of the coarser level. One that lies outside has the weight 0.
typedef struct {
  int rows[5];
  int weights[5];
} Taps;

INLINE Taps taps_under(int y, int height, int wraps) {
  Taps taps;
  UNROLL for (int i = 0; i < 5; ++i) {
    const int row = wrapped(2 * y + i - 2, height, wraps);
    taps.rows[i] = MAX(row, 0);
    taps.weights[i] = row < 0 ? 0 : i == 2 ? 6 : i % 2 ? 4 : 1;
  }
  return taps;
}

// What sum_taps.cl adds up.
#define VALUES 0
#define PRESENCE 1  // 1 for each sample above 0
#define ONES 2      // 1 for each sample, which need not be read
