// Makes the next coarser level of several layers at once: each row of the grid takes one layer. The filter
// runs along x and then down. A work-item makes one span in `run` consecutive rows, which share most of their
// input.

// A span of one row after the filter along x.
typedef struct {
  sums_of_pixels pixels[CHANNELS];
  sums_of_weights weights;
} Filtered;

#if FINEST

// The columns of the caller's image and mask that one span of the coarser level needs: two spans, and three
// single columns, of which two come before the spans and one after.
#define WINDOW (2 * LANES + 3)

typedef struct {
  VEC(PIXEL) spans[2][CHANNELS];
  PIXEL singles[3][CHANNELS];
  VEC(uchar) mask_spans[2];
  uchar mask_singles[3];
} Window;

// Where each of the single columns lies, counted from the start of the first span.
INLINE int single_column(int i) {
  return i < 2 ? i - 2 : 2 * LANES;
}

INLINE sums_of_weights span_weights(VEC(uchar) mask) {
  return WEIGHT_OF_MASK(sums_of_weights, CONVERT(WEIGHT_SUM, CONVERT(int, mask)));
}

INLINE WEIGHT_SUM single_weight(uchar mask) {
  return WEIGHT_OF_MASK(WEIGHT_SUM, (WEIGHT_SUM)(int)mask);
}

INLINE Filtered filter_window(Window window, bool has_weight) {
  Filtered filtered;
  FOR_EACH_CHANNEL (c, CHANNELS) {
    filtered.pixels[c] = filter_spans_pixels(window.singles[0][c], window.singles[1][c],
                                             CONVERT(PIXEL_SUM, window.spans[0][c]),
                                             CONVERT(PIXEL_SUM, window.spans[1][c]), window.singles[2][c]);
  }
  filtered.weights =
      filter_spans_weights(single_weight(window.mask_singles[0]), single_weight(window.mask_singles[1]),
                           span_weights(window.mask_spans[0]), span_weights(window.mask_spans[1]),
                           single_weight(window.mask_singles[2]));
  filtered.weights *= (WEIGHT_SUM)has_weight;
  return filtered;
}

// For a window that lies wholly inside the image, with its first span at `x`.
INLINE Window load_inside(global const uchar* pixels, global const uchar* mask, int x, int width) {
  Window window;
  UNROLL for (int i = 0; i < 2; ++i) {
    load_pixels(pixels, x + i * LANES, width, window.spans[i]);
    load_mask(mask, x + i * LANES, width, window.mask_spans + i);
  }
  UNROLL for (int i = 0; i < 3; ++i) {
    FOR_EACH_CHANNEL (c, CHANNELS)
      window.singles[i][c] = ((global const PIXEL*)pixels + x * CHANNELS)[single_column(i) * CHANNELS + c];
    window.mask_singles[i] = (mask + x)[single_column(i)];
  }
  return window;
}

// For a window that crosses the image's edge, finds the image's column for each of its own. There are two
// mirrors: the filter's at the ends of the layer's span, and the one that fills the span around the image.
// What the second supplies has no weight, and is marked by storing the complement of the column.
INLINE void find_columns(int* columns, int x, int4 area, int4 span) {
  _Pragma("nounroll") for (int i = 0; i < WINDOW; ++i) {
    const int column = mirror101(2 * x - 2 + i, span.z) + span.x - area.x;
    columns[i] = column >= 0 && column < area.z ? column : ~mirror(column, area.z);
  }
}

INLINE Window load_at_edge(global const uchar* pixels, global const uchar* mask, const int* columns) {
  PIXEL samples[CHANNELS][WINDOW];
  uchar marks[WINDOW];
  UNROLL_ON_GPU for (int i = 0; i < WINDOW; ++i) {
    global const PIXEL* pixel = (global const PIXEL*)pixels + MAX(columns[i], ~columns[i]) * CHANNELS;
    FOR_EACH_CHANNEL (c, CHANNELS) samples[c][i] = pixel[c];
    marks[i] = columns[i] < 0 ? 0 : mask[columns[i]];
  }
  Window window;
  UNROLL for (int i = 0; i < 2; ++i) {
    FOR_EACH_CHANNEL (c, CHANNELS) window.spans[i][c] = JOIN(vload, LANES)(i, samples[c] + 2);
    window.mask_spans[i] = JOIN(vload, LANES)(i, marks + 2);
  }
  UNROLL for (int i = 0; i < 3; ++i) {
    FOR_EACH_CHANNEL (c, CHANNELS) window.singles[i][c] = samples[c][single_column(i) + 2];
    window.mask_singles[i] = marks[single_column(i) + 2];
  }
  return window;
}

// Filters two rows of the caller's image and mask along x. `pair` counts from the top of the layer's span,
// and `left` is the image's column at which the window's first span starts. `columns` is used only `at_edge`.
INLINE void filter_two_rows(Filtered* two, Layer layer, int2 pair, int left, bool at_edge,
                            const int* columns) {
  // Above and below the image its rows are mirrored, and have no weight.
  const int2 wanted = pair + layer.span.y - layer.area.y;
  const int2 found = (int2)(mirror(wanted.s0, layer.area.w), mirror(wanted.s1, layer.area.w));
  if (at_edge) {
    // Edges are rare and their code is long, so this stays a loop. It shifts its results in, because a
    // variable index would move them from registers to memory.
    _Pragma("nounroll") for (int i = 0; i < 2; ++i) {
      const int row = i == 0 ? found.s0 : found.s1;
      const Window window = load_at_edge(ROW(layer.pixels, row), ROW(layer.weights, row), columns);
      two[0] = two[1];
      two[1] = filter_window(window, row == (i == 0 ? wanted.s0 : wanted.s1));
    }
  } else {
    UNROLL for (int i = 0; i < 2; ++i) {
      const int row = LANE(int, found, i);
      const Window window = load_inside(ROW(layer.pixels, row), ROW(layer.weights, row), left, layer.area.z);
      two[i] = filter_window(window, row == LANE(int, wanted, i));
    }
  }
}

#else

// Filters two rows of the layer's planes along x, for the span at `x` of the coarser level.
INLINE void filter_two_rows(Filtered* two, Layer layer, int2 pair, int x) {
  UNROLL for (int i = 0; i < 2; ++i) {
    const int row = LANE(int, pair, i);
    FOR_EACH_CHANNEL (c, CHANNELS)
      two[i].pixels[c] = filter_row_pixels(PLANE_ROW(layer.pixels, c, row), x, layer.span.z, false);
    two[i].weights = filter_row_weights(ROW(layer.weights, row), x, layer.span.z, false);
  }
}

#endif

// Filters five rows down into the span at `x`, `y` of the coarser level.
INLINE void store_coarser(Layer layer, int x, int y, const Filtered* rows) {
  FOR_EACH_CHANNEL (c, CHANNELS) {
    sums_of_pixels pixels[5];
    UNROLL for (int i = 0; i < 5; ++i) pixels[i] = rows[i].pixels[c];
    STORE_ALIGNED(PIXEL, (global PIXEL*)PLANE_ROW(layer.coarser_pixels, c, y) + x,
                  filter_down_pixels(pixels));
  }
  sums_of_weights weights[5];
  UNROLL for (int i = 0; i < 5; ++i) weights[i] = rows[i].weights;
  STORE_ALIGNED(WEIGHT, (global WEIGHT*)ROW(layer.coarser_weights, y) + x, filter_down_weights(weights));
}

KERNEL reduce_layers(LAYER_PARAMETERS, int run) {
  const Layer layer = layer_in_slot(LAYER_ARGUMENTS, get_group_id(1));
  const int4 span = layer.span;
  const int2 runs = (int2)(span.z / 2, (span.w / 2 + run - 1) / run);
  FOR_EACH_SPAN (x, which_run, runs) {
    const int top = which_run * run;
#if FINEST
    const int left = 2 * x + span.x - layer.area.x;
    const bool at_edge = left < 2 || left + 2 * LANES >= layer.area.z;
    int columns[WINDOW];
    if (at_edge) find_columns(columns, x, layer.area, span);
#endif
    // Row y of the coarser level needs the rows 2y - 2 to 2y + 2. Each round keeps three of these and adds
    // two, so two rounds come before the first that has all five.
    Filtered rows[5] = {0};
    _Pragma("nounroll") for (int y = top - 2; y < MIN(top + run, span.w / 2); ++y) {
      UNROLL for (int i = 0; i < 3; ++i) rows[i] = rows[i + 2];
      const int2 pair = (int2)(mirror101(2 * y + 1, span.w), mirror101(2 * y + 2, span.w));
#if FINEST
      filter_two_rows(rows + 3, layer, pair, left, at_edge, columns);
#else
      filter_two_rows(rows + 3, layer, pair, x);
#endif
      if (y >= top) store_coarser(layer, x, y, rows);
    }
  }
}
