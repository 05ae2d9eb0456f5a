// One layer of the page model: a convolution of SIDE by SIDE places. A SIDE of 2 halves the size. With JOINS,
// the channels of a layer of half the size count too. A work-item makes BLOCK channels of a span.
// Most of a page has no ink. With GATED, spans far from the cells that `gate` opens are skipped, and are
// zero.
//
// `model` has, from word `start` on, a bias, a limit and a factor for each output. Then come the weights: for
// each plane, each row and each column of the window, a word for each output. Those of `coarse` are last.

// An output is its sum times its factor, shifted down by this.
#define SCALE_BITS 22

// A CPU does not follow so many rows at once by itself.
#if PRECOMPILED
#define FETCH_AHEAD(p) __builtin_prefetch((p) + 256)
#else
#define FETCH_AHEAD(p)
#endif

// A row of the window: for each of its columns, what lies there for each place of the span.
INLINE void load_window_row(global const uchar* row, int x, VEC(int) * words) {
#if SIDE == 2
  const VEC(int) first = LOAD_ALIGNED(int, row + 8 * x);
  const VEC(int) second = LOAD_ALIGNED(int, row + 8 * x + 4 * LANES);
  words[0] = (VEC(int))(first.even, second.even);
  words[1] = (VEC(int))(first.odd, second.odd);
#else
  words[SIDE / 2] = LOAD_ALIGNED(int, row + 4 * x);
#if SIDE == 3 && LANES == 16
  words[0] = LOAD(int, row + 4 * x - 4);
  words[2] = LOAD(int, row + 4 * x + 4);
#elif SIDE == 3
  words[0] = (int4)(((global const int*)row)[x - 1], words[1].s012);
  words[2] = (int4)(words[1].s123, ((global const int*)row)[x + 4]);
#endif
#endif
}

INLINE VEC(int) load_doubled(global const uchar* row, int x) {
#if LANES == 16
  return LOAD_N(int, 8, row + 2 * x).s0011223344556677;
#else
  return (*(global const int2*)(row + 2 * x)).s0011;
#endif
}

INLINE void add_window_row(VEC(int) * sums, const VEC(int) * words, int columns, global const int* weights,
                           int outputs) {
  UNROLL for (int first = 0; first < BLOCK; first += 4) {
#if SCHEDULE_CPU
#define WEIGHT(column, output) weights[(column)*outputs + first + (output)]
#else
    int4 fours[3];
    UNROLL for (int i = 0; i < columns; ++i) fours[i] = *(global const int4*)(weights + i * outputs + first);
#define WEIGHT(column, output) LANE(int, fours[column], output)
#endif
    FOR_EACH_CHANNEL (c, 4) {
      int own[3];
      UNROLL for (int i = 0; i < columns; ++i) own[i] = WEIGHT(i, c);
      sums[first + c] = add_products(sums[first + c], words, own, columns);
    }
  }
}

// Clamping first keeps the product within 32 bits.
INLINE VEC(int) finished(VEC(int) sums, global const int* numbers) {
  return CLAMP(sums + numbers[0], SPLAT(int, 0), SPLAT(int, numbers[1])) * numbers[2] >> SCALE_BITS;
}

INLINE void add_window(VEC(int) * sums, INPUT(source), INPUT(coarse), global const int* weights, int4 counts,
                       int2 size, int x, int y) {
  const int outputs = counts.z;
  VEC(int) words[SIDE];
  _Pragma("nounroll") for (int plane = 0; plane < counts.x; ++plane) {
    UNROLL_ON_GPU for (int i = 0; i < SIDE; ++i, weights += SIDE * outputs) {
      const int row = SIDE == 2 ? 2 * y + i : y + i - SIDE / 2;
      if (SIDE == 3 && (row < 0 || row >= size.y)) continue;
      FETCH_AHEAD(PLANE_ROW(source, plane, row) + (SIDE == 2 ? 8 : 4) * x);
      load_window_row(PLANE_ROW(source, plane, row), x, words);
      add_window_row(sums, words, SIDE, weights, outputs);
    }
  }
#if JOINS
  _Pragma("nounroll") for (int plane = 0; plane < counts.y; plane += 2, weights += 2 * outputs) {
    const VEC(int) two_planes[2] = {load_doubled(PLANE_ROW(coarse, plane, y / 2), x),
                                    load_doubled(PLANE_ROW(coarse, plane + 1, y / 2), x)};
    add_window_row(sums, two_planes, 2, weights, outputs);
  }
#endif
}

// `counts` has the planes of `source` and of `coarse`, and the outputs. `reach` has the shift from places to
// the gate's cells, and how many places from an open cell are needed by later layers.
KERNEL model_layer(INPUT(source), INPUT(coarse), INPUT(gate), global const int* restrict model, int start,
                   int4 counts, int2 reach, int2 size, OUTPUT(target)) {
  const int blocks = counts.z / BLOCK;
  const int2 lines = (int2)(size.x, size.y * blocks);
  FOR_EACH_SPAN (x, line, lines) {
    const int y = (uint)line / blocks;
    const int first = (line - y * blocks) * BLOCK;
    VEC(int) words[BLOCK / 4];
    FOR_EACH_CHANNEL (plane, BLOCK / 4) words[plane] = 0;
    if (!GATED || is_near_open_cell(PASS(gate), reach, size, x, y)) {
      VEC(int) sums[BLOCK];
      FOR_EACH_CHANNEL (c, BLOCK) sums[c] = 0;
      add_window(sums, PASS(source), PASS(coarse), model + start + 3 * counts.z + first, counts, size, x, y);
      FOR_EACH_CHANNEL (c, BLOCK)
        words[c / 4] |= finished(sums[c], model + start + 3 * (first + c)) << c % 4 * 8;
    }
    FOR_EACH_CHANNEL (plane, BLOCK / 4) {
#if GIVES_PIXELS
      const VEC(int) bytes = words[plane] & open_places(PASS(gate), x, y);
      STORE_ALIGNED(ushort, ROW(target, 2 * y) + 2 * x, CONVERT(ushort, bytes));
      STORE_ALIGNED(ushort, ROW(target, 2 * y + 1) + 2 * x, CONVERT(ushort, bytes >> 16));
#else
      store_activations(WORDS_AT(target, first / 4 + plane, x, y), x, size.x, words[plane]);
#endif
    }
  }
}
