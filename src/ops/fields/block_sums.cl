// How the fields of neighbouring frames relate, as MEASURES sums for each block of 16x16. Each is taken once
// for a pair of rows. The host reads them in measures.cpp.

// Five rows around an even one.
typedef struct {
  Values rows[5];
} Column;

INLINE Column column_at(Rows rows, int x, int y, int height) {
  Column column;
  UNROLL for (int i = 0; i < 5; ++i) {
    // Past an edge, the nearest row of the same field.
    const int row = y + i - 2;
    column.rows[i] = values_at(rows, x,
                               MIN(row < 0         ? row + 2
                                   : row >= height ? MAX(row - 2, 0)
                                                   : row,
                                   height - 1));
  }
  return column;
}

// Six times the height of the teeth, if one's top field were woven with another's bottom field.
INLINE Values comb(const Column* top, const Column* bottom) {
  return gap(top->rows[0] + (top->rows[2] << 2) + top->rows[4],
             (WORK)3 * (bottom->rows[1] + bottom->rows[3]));
}

INLINE Values movement(const Column* a, const Column* b) {
  return greater(gap(a->rows[2], b->rows[2]),
                 greater(gap(a->rows[1], b->rows[1]), gap(a->rows[3], b->rows[3])));
}

INLINE void measure(const Column* previous, const Column* current, const Column* next, Values* measures) {
  measures[0] = comb(current, current);
  measures[1] = comb(current, previous);
  measures[2] = comb(previous, current);
#if FINDS_COMBS
  measures[3] = comb(current, next);
  measures[4] = comb(next, current);
  // The teeth that no edge or line within a field explains, and that motion on both sides in time does.
  const Values* rows = current->rows;
  const Values edges =
      (WORK)2 * (gap(rows[0], rows[2]) + gap(rows[2], rows[4])) + (WORK)3 * gap(rows[1], rows[3]);
  const Values motion = lesser(movement(current, previous), movement(current, next));
  measures[5] = lesser(greater(measures[0] - edges, SPLAT(WORK, 0)), (WORK)8 * motion);
#else
  measures[3] = gap(current->rows[2], previous->rows[2]);
  measures[4] = gap(current->rows[3], previous->rows[3]);
#endif
}

KERNEL block_sums(INPUT(previous), INPUT(current), INPUT(next), int2 size, global int* results) {
  const int2 blocks = (int2)(size.x, (size.y + 15) / 16);
  FOR_EACH_SPAN (x, block_row, blocks) {
    Values sums[MEASURES];
    FOR_EACH_CHANNEL (i, MEASURES) sums[i] = 0;
    _Pragma("nounroll") for (int y = 16 * block_row; y < MIN(16 * block_row + 16, size.y); y += 2) {
      const Column columns[3] = {column_at(ROWS(previous), x, y, size.y),
                                 column_at(ROWS(current), x, y, size.y), column_at(ROWS(next), x, y, size.y)};
      Values measures[MEASURES];
      measure(columns, columns + 1, columns + 2, measures);
      FOR_EACH_CHANNEL (i, MEASURES) sums[i] += measures[i];
    }
    FOR_EACH_CHANNEL (i, MEASURES) {
      const int16 inside = CONVERT(int, sums[i]) & (LANE_NUMBERS < size.x - x);
      const int8 halved = inside.lo + inside.hi;
      const int4 quartered = halved.lo + halved.hi;
      results[(block_row * ((size.x + 15) / 16) + x / 16) * MEASURES + i] =
          quartered.s0 + quartered.s1 + quartered.s2 + quartered.s3;
    }
  }
}
