// A region of one level of the result: the weighted mean of the layers' bands plus, if it HAS_COARSER, the
// coarser result expanded. A work-item makes two rows of a span, which share their coarser pixels.

#define FOR_EACH_ROW_AND_CHANNEL(i, c) UNROLL for (int i = 0; i < 2; ++i) FOR_EACH_CHANNEL (c, CHANNELS)

// Sums wrap at 16 bits, and a GPU is faster if it lets them do so once, at the end.
#if SCHEDULE_CPU
#define BAND short
#else
#define BAND int
#endif
// Bands of bytes, and their sums over all levels, are far from the ends of a short.
#define PLUS(a, b) (sizeof(PIXEL) == 1 ? (a) + CONVERT(BAND, b) : CONVERT(BAND, ADD(a, b)))
#define MINUS(a, b) (sizeof(PIXEL) == 1 ? (a)-CONVERT(BAND, b) : CONVERT(BAND, SUBTRACT(a, b)))

typedef struct {
  VEC(WEIGHT) weights[2];
  VEC(BAND) bands[2][CHANNELS];
} Rows;

// `x` and `y` count from the corner of the layer's area. Outside it the weights are zero.
INLINE Rows load_rows(INPUT(pixels), INPUT(weights), int2 size, int x, int y) {
  Rows rows;
  UNROLL for (int i = 0; i < 2; ++i) {
    const int row = CLAMP(y + i, 0, size.y - 1);
    VEC(PIXEL) channels[CHANNELS];
#if FINEST
    VEC(uchar) mask;
    load_mask(ROW(weights, row), MAX(x, 0), size.x, &mask);
    load_pixels(ROW(pixels, row), MAX(x, 0), size.x, channels);
    rows.weights[i] = WEIGHT_OF(VEC(WEIGHT), CONVERT(WEIGHT, CONVERT(int, mask)));
#else
    rows.weights[i] = LOAD_SPAN(WEIGHT, (global const WEIGHT*)ROW(weights, row) + x);
    FOR_EACH_CHANNEL (c, CHANNELS)
      channels[c] = LOAD_SPAN(PIXEL, (global const PIXEL*)PLANE_ROW(pixels, c, row) + x);
#endif
    FOR_EACH_CHANNEL (c, CHANNELS) rows.bands[i][c] = CONVERT(BAND, channels[c]);
  }
  return rows;
}

INLINE void trim_rows(Rows* rows, int2 size, int x, int y) {
  if (x >= 0 && x + LANES <= size.x && y >= 0 && y + 2 <= size.y) return;
  _Pragma("nounroll") for (int moved = x; FINEST && moved < 0; ++moved) {
    UNROLL for (int i = 0; i < 2; ++i) rows->weights[i] =
        (VEC(WEIGHT))((WEIGHT)0, WITHOUT_LAST(rows->weights[i]));
    FOR_EACH_ROW_AND_CHANNEL (i, c) rows->bands[i][c] = (VEC(BAND))((BAND)0, WITHOUT_LAST(rows->bands[i][c]));
  }
  UNROLL for (int i = 0; i < 2; ++i) {
    const VEC(int) inside =
        (x + LANE_NUMBERS >= 0) & (x + LANE_NUMBERS < (y + i >= 0 && y + i < size.y ? size.x : 0));
    rows->weights[i] = CONVERT(WEIGHT, inside) != (WEIGHT)0 ? rows->weights[i] : SPLAT(WEIGHT, 0);
  }
}

INLINE bool has_full_weights(const Rows* rows) {
  return !ANY((rows->weights[0] != FULL) | (rows->weights[1] != FULL));
}

INLINE void add_layer(Rows* sums, INPUT(pixels), INPUT(weights), INPUT(pyramid), int4 area, int4 span, int x,
                      int y) {
  Rows rows = load_rows(PASS(pixels), PASS(weights), area.zw, x - area.x, y - area.y);
#if HAS_COARSER
  sums_of_pixels blurred[CHANNELS][2];
  FOR_EACH_CHANNEL (c, CHANNELS)
    expand_pixels(PASS(pyramid), span.zw >> 1, c, x - span.x, y - span.y, blurred[c]);
#endif
  trim_rows(&rows, area.zw, x - area.x, y - area.y);
#if HAS_COARSER
  FOR_EACH_ROW_AND_CHANNEL (i, c) rows.bands[i][c] = MINUS(rows.bands[i][c], blurred[c][i]);
#endif
  if (!has_full_weights(&rows)) {
    FOR_EACH_ROW_AND_CHANNEL (i, c)
      rows.bands[i][c] = CONVERT(BAND, WEIGH(rows.bands[i][c], rows.weights[i]));
  }
  UNROLL for (int i = 0; i < 2; ++i) sums->weights[i] += rows.weights[i];
  FOR_EACH_ROW_AND_CHANNEL (i, c) sums->bands[i][c] += rows.bands[i][c];
}

INLINE void normalise(Rows* sums) {
  FOR_EACH_ROW_AND_CHANNEL (i, c) sums->bands[i][c] = CONVERT(BAND, CONVERT(short, sums->bands[i][c]));
  if (WEIGHT_IS_FLOAT && has_full_weights(sums)) {
    // A division by a little more than 1, rounded towards zero.
    FOR_EACH_ROW_AND_CHANNEL (i, c)
      sums->bands[i][c] -= CLAMP(sums->bands[i][c], SPLAT(BAND, -1), SPLAT(BAND, 1));
    return;
  }
  FOR_EACH_ROW_AND_CHANNEL (i, c)
    sums->bands[i][c] = CONVERT(BAND, NORMALISE(sums->bands[i][c], sums->weights[i]));
}

KERNEL gather_bands(LAYERS, REGION, INPUT(coarser), int2 coarser_size, SINK_PARAMETERS) {
  const int2 pairs = (int2)(region.z, (region.w + 1) / 2);
  FOR_EACH_SPAN (column, pair, pairs) {
    const int x = region.x + column;
    const int y = region.y + 2 * pair;
    Rows sums = {0};
    if (resumes) sums = WAITING(Rows, column, pair);
    FOR_EACH_LAYER_MET (x, y) {
      OPEN_LAYER;
      add_layer(&sums, PASS(pixels), PASS(weights), PASS(pyramid), entry->area, entry->span, x, y);
    }
    if (!ends) {
      WAITING(Rows, column, pair) = sums;
      continue;
    }
#if HAS_COARSER
    sums_of_result blurred[CHANNELS][2];
    FOR_EACH_CHANNEL (c, CHANNELS) expand_result(PASS(coarser), coarser_size, c, x, y, blurred[c]);
#endif
    normalise(&sums);
#if HAS_COARSER
    FOR_EACH_ROW_AND_CHANNEL (i, c) sums.bands[i][c] = PLUS(sums.bands[i][c], blurred[c][i]);
#endif
    if (FINEST && ANY(!IS_COVERED(sums.weights[0]) | !IS_COVERED(sums.weights[1]))) {
      FOR_EACH_ROW_AND_CHANNEL (i, c) sums.bands[i][c] &= CONVERT(BAND, IS_COVERED(sums.weights[i]));
    }
    UNROLL for (int i = 0; i < 2; ++i) {
      VEC(short) pixels[CHANNELS];
      FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = CONVERT(short, sums.bands[i][c]);
      if (2 * pair + i < region.w) emit(SINK_ARGUMENTS, x, y + i, pixels);
    }
  }
}
