// The next coarser level of several layers, one for each row of the grid. A work-item makes `run` rows of a
// span, and so filters few rows along more than once.

typedef struct {
  sums_of_pixels pixels[CHANNELS];
  sums_of_weights weights;
} Filtered;

#if FINEST

// Two spans, the two columns before them, and the one after.
#define WINDOW (2 * LANES + 3)
#define SINGLE(i) ((i) < 2 ? (i)-2 : 2 * LANES)

typedef struct {
  VEC(PIXEL) spans[2][CHANNELS];
  PIXEL singles[3][CHANNELS];
  VEC(uchar) mask_spans[2];
  uchar mask_singles[3];
} Window;

INLINE Filtered filter_window(Window window, bool has_mask) {
  Filtered filtered;
  FOR_EACH_CHANNEL (c, CHANNELS) {
    filtered.pixels[c] = filter_spans_pixels(window.singles[0][c], window.singles[1][c],
                                             CONVERT(PIXEL_SUM, window.spans[0][c]),
                                             CONVERT(PIXEL_SUM, window.spans[1][c]), window.singles[2][c]);
  }
#define SPAN_WEIGHTS(i) WEIGHT_OF(sums_of_weights, CONVERT(WEIGHT_SUM, CONVERT(int, window.mask_spans[i])))
#define SINGLE_WEIGHT(i) WEIGHT_OF(WEIGHT_SUM, (WEIGHT_SUM)(int)window.mask_singles[i])
  filtered.weights = filter_spans_weights(SINGLE_WEIGHT(0), SINGLE_WEIGHT(1), SPAN_WEIGHTS(0),
                                          SPAN_WEIGHTS(1), SINGLE_WEIGHT(2)) *
                     (WEIGHT_SUM)has_mask;
  return filtered;
}

INLINE Window load_inside(global const uchar* pixels, global const uchar* mask, int x, int width) {
  Window window;
  UNROLL for (int i = 0; i < 2; ++i) {
    load_pixels(pixels, x + i * LANES, width, window.spans[i]);
    load_mask(mask, x + i * LANES, width, window.mask_spans + i);
  }
  UNROLL for (int i = 0; i < 3; ++i) {
    FOR_EACH_CHANNEL (c, CHANNELS)
      window.singles[i][c] = ((global const PIXEL*)pixels + x * CHANNELS)[SINGLE(i) * CHANNELS + c];
    window.mask_singles[i] = (mask + x)[SINGLE(i)];
  }
  return window;
}

// The image is mirrored out to the span, and the filter mirrors the span. A column outside the image, where
// the mask is zero, is given as the complement of its mirror image.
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
    FOR_EACH_CHANNEL (c, CHANNELS) window.singles[i][c] = samples[c][SINGLE(i) + 2];
    window.mask_singles[i] = marks[SINGLE(i) + 2];
  }
  return window;
}

#endif

KERNEL reduce_layers(LAYERS, int run) {
  const int slot = get_group_id(1);
  OPEN_LAYER;
  global uchar* coarser_weights = pyramid;
  const ulong4 coarser_weights_at = entry->coarser_weights_at;
  const int4 area = entry->area;
  const int4 span = entry->span;
  const int2 tasks = (int2)(span.z / 2, (span.w / 2 + run - 1) / run);
  FOR_EACH_SPAN (x, task, tasks) {
    const int top = task * run;
#if FINEST
    const int left = 2 * x + span.x - area.x;
    const bool at_edge = left < 2 || left + 2 * LANES >= area.z;
    int columns[WINDOW];
    if (at_edge) find_columns(columns, x, area, span);
#endif
    Filtered rows[5] = {0};
    // The first two rounds only fill the window.
    _Pragma("nounroll") for (int y = top - 2; y < MIN(top + run, span.w / 2); ++y) {
      UNROLL for (int i = 0; i < 3; ++i) rows[i] = rows[i + 2];
      const int2 pair = (int2)(mirror101(2 * y + 1, span.w), mirror101(2 * y + 2, span.w));
#if FINEST
      const int2 wanted = pair + span.y - area.y;
      const int2 found = (int2)(mirror(wanted.s0, area.w), mirror(wanted.s1, area.w));
      if (at_edge) {
        _Pragma("nounroll") for (int i = 0; i < 2; ++i) {
          const int row = i == 0 ? found.s0 : found.s1;
          rows[3] = rows[4];
          rows[4] = filter_window(load_at_edge(ROW(pixels, row), ROW(weights, row), columns),
                                  row == (i == 0 ? wanted.s0 : wanted.s1));
        }
      } else {
        UNROLL for (int i = 0; i < 2; ++i) {
          const int row = LANE(int, found, i);
          rows[3 + i] = filter_window(load_inside(ROW(pixels, row), ROW(weights, row), left, area.z),
                                      row == LANE(int, wanted, i));
        }
      }
#else
      UNROLL for (int i = 0; i < 2; ++i) {
        FOR_EACH_CHANNEL (c, CHANNELS)
          rows[3 + i].pixels[c] =
              filter_row_pixels(PLANE_ROW(pixels, c, LANE(int, pair, i)), x, span.z, false);
        rows[3 + i].weights = filter_row_weights(ROW(weights, LANE(int, pair, i)), x, span.z, false);
      }
#endif
      if (y < top) continue;
#define FIVE(part) {rows[0].part, rows[1].part, rows[2].part, rows[3].part, rows[4].part}
      FOR_EACH_CHANNEL (c, CHANNELS) {
        const sums_of_pixels five[5] = FIVE(pixels[c]);
        STORE_ALIGNED(PIXEL, (global PIXEL*)PLANE_ROW(pyramid, c, y) + x, filter_down_pixels(five));
      }
      const sums_of_weights five[5] = FIVE(weights);
      STORE_ALIGNED(WEIGHT, (global WEIGHT*)ROW(coarser_weights, y) + x, filter_down_weights(five));
    }
  }
}
