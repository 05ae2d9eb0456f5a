// A region of one level of the result. A layer's band is its detail at this level: its pixels, less its next
// coarser level expanded. The result is the weighted mean of the bands, plus the coarser result expanded. At
// the coarsest level HAS_COARSER is 0, and the bands are the pixels themselves.
//
// A work-item makes a block of two rows, because they share their coarser pixels. layers.cl explains the
// parameters.

#define FOR_EACH_ROW_AND_CHANNEL(i, c) UNROLL for (int i = 0; i < 2; ++i) FOR_EACH_CHANNEL (c, CHANNELS)

// OpenCV's sums wrap at 16 bits. A GPU is faster if it adds in 32 bits and wraps once, at the end.
#if SCHEDULE_CPU
#define BAND short
#else
#define BAND int
#endif

// These two saturate at 16 bits. Bands of bytes, and their sums over all levels, never come near that.
INLINE VEC(BAND) band_plus(VEC(BAND) band, sums_of_result expanded) {
  return sizeof(PIXEL) == 1 ? band + CONVERT(BAND, expanded) : CONVERT(BAND, ADD(band, expanded));
}

INLINE VEC(BAND) band_minus(VEC(BAND) band, sums_of_pixels expanded) {
  return sizeof(PIXEL) == 1 ? band - CONVERT(BAND, expanded) : CONVERT(BAND, SUBTRACT(band, expanded));
}

// A block of one layer, or the sums of several.
typedef struct {
  VEC(WEIGHT) weights[2];
  VEC(BAND) bands[2][CHANNELS];
} Rows;

// `x` and `y` count from the corner of the layer's area. What lies outside it is left for trim_rows().
INLINE Rows load_rows(INPUT(pixels), INPUT(weights), int2 size, int x, int y) {
  Rows rows;
  UNROLL for (int i = 0; i < 2; ++i) {
    const int row = CLAMP(y + i, 0, size.y - 1);
    VEC(PIXEL) channels[CHANNELS];
#if FINEST
    VEC(uchar) mask;
    load_mask(ROW(weights, row), MAX(x, 0), size.x, &mask);
    load_pixels(ROW(pixels, row), MAX(x, 0), size.x, channels);
    rows.weights[i] = WEIGHT_OF_MASK(VEC(WEIGHT), CONVERT(WEIGHT, CONVERT(int, mask)));
#else
    rows.weights[i] = LOAD_SPAN(WEIGHT, (global const WEIGHT*)ROW(weights, row) + x);
    FOR_EACH_CHANNEL (c, CHANNELS)
      channels[c] = LOAD_SPAN(PIXEL, (global const PIXEL*)PLANE_ROW(pixels, c, row) + x);
#endif
    FOR_EACH_CHANNEL (c, CHANNELS) rows.bands[i][c] = CONVERT(BAND, channels[c]);
  }
  return rows;
}

INLINE void shift_right_by_one(Rows* rows) {
  UNROLL for (int i = 0; i < 2; ++i) {
    rows->weights[i] = (VEC(WEIGHT))((WEIGHT)0, WITHOUT_LAST(rows->weights[i]));
  }
  FOR_EACH_ROW_AND_CHANNEL (i, c) rows->bands[i][c] = (VEC(BAND))((BAND)0, WITHOUT_LAST(rows->bands[i][c]));
}

// Gives no weight to the part of a loaded block that lies outside the layer.
INLINE void trim_rows(Rows* rows, int2 size, int x, int y) {
  if (x >= 0 && x + LANES <= size.x && y >= 0 && y + 2 <= size.y) return;
  // The caller's image has no memory before its rows, so a block that starts there was loaded from column 0.
  _Pragma("nounroll") for (int moved = x; FINEST && moved < 0; ++moved) shift_right_by_one(rows);
  UNROLL for (int i = 0; i < 2; ++i) {
    const int width = y + i >= 0 && y + i < size.y ? size.x : 0;
    const VEC(int) inside = (x + LANE_NUMBERS >= 0) & (x + LANE_NUMBERS < width);
    rows->weights[i] = CONVERT(WEIGHT, inside) != (WEIGHT)0 ? rows->weights[i] : SPLAT(WEIGHT, 0);
  }
}

INLINE bool has_full_weights(const Rows* rows) {
  return !ANY((rows->weights[0] != FULL) | (rows->weights[1] != FULL));
}

// Adds the layer's weights and its weighted band, for the block at `x`, `y` of the canvas.
INLINE void add_layer(Rows* sums, INPUT(pixels), INPUT(weights), INPUT(coarser), int4 area, int4 span, int x,
                      int y) {
  Rows rows = load_rows(PASS(pixels), PASS(weights), area.zw, x - area.x, y - area.y);
#if HAS_COARSER
  // These loads come before the branch in trim_rows(), so that a GPU overlaps them with those above.
  sums_of_pixels expanded[CHANNELS][2];
  FOR_EACH_CHANNEL (c, CHANNELS)
    expand_pixels(PASS(coarser), span.zw >> 1, c, x - span.x, y - span.y, expanded[c]);
#endif
  trim_rows(&rows, area.zw, x - area.x, y - area.y);
#if HAS_COARSER
  FOR_EACH_ROW_AND_CHANNEL (i, c) rows.bands[i][c] = band_minus(rows.bands[i][c], expanded[c][i]);
#endif
  if (!has_full_weights(&rows)) {
    FOR_EACH_ROW_AND_CHANNEL (i, c)
      rows.bands[i][c] = CONVERT(BAND, WEIGH(rows.bands[i][c], rows.weights[i]));
  }
  UNROLL for (int i = 0; i < 2; ++i) sums->weights[i] += rows.weights[i];
  FOR_EACH_ROW_AND_CHANNEL (i, c) sums->bands[i][c] += rows.bands[i][c];
}

// Divides the sums of the bands by the sums of the weights.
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

// The result is black where no layer has weight.
INLINE void clear_uncovered(Rows* sums) {
  if (!ANY(!IS_COVERED(sums->weights[0]) | !IS_COVERED(sums->weights[1]))) return;
  FOR_EACH_ROW_AND_CHANNEL (i, c) sums->bands[i][c] &= CONVERT(BAND, IS_COVERED(sums->weights[i]));
}

KERNEL gather_bands(LAYER_PARAMETERS, int count, int4 region, global Rows* waiting, int resumes, int ends,
                    INPUT(coarser), int2 coarser_size, SINK_PARAMETERS) {
  const int2 pairs = (int2)(region.z, (region.w + 1) / 2);
  FOR_EACH_SPAN (column, pair, pairs) {
    const int x = region.x + column;
    const int y = region.y + 2 * pair;
    Rows sums = {0};
    if (resumes) sums = waiting[block_index(region, column, pair)];
    for (uint slots = slots_in_block(table + first_entry, count, x, y); slots != 0;
         slots = without_lowest_slot(slots)) {
      const Layer layer = layer_in_slot(LAYER_ARGUMENTS, lowest_slot(slots));
      add_layer(&sums, PASS(layer.pixels), PASS(layer.weights), PASS(layer.coarser_pixels), layer.area,
                layer.span, x, y);
    }
    if (!ends) {
      waiting[block_index(region, column, pair)] = sums;
      continue;
    }
#if HAS_COARSER
    sums_of_result expanded[CHANNELS][2];
    FOR_EACH_CHANNEL (c, CHANNELS) expand_result(PASS(coarser), coarser_size, c, x, y, expanded[c]);
#endif
    normalise(&sums);
#if HAS_COARSER
    FOR_EACH_ROW_AND_CHANNEL (i, c) sums.bands[i][c] = band_plus(sums.bands[i][c], expanded[c][i]);
#endif
    if (FINEST) clear_uncovered(&sums);
    UNROLL for (int i = 0; i < 2; ++i) {
      VEC(short) pixels[CHANNELS];
      FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = CONVERT(short, sums.bands[i][c]);
      if (2 * pair + i < region.w) emit(SINK_ARGUMENTS, x, y + i, pixels);
    }
  }
}
