// Strips with the horizontal pass first, as for an enlargement.

// Rows that the first pass weighs together, and spans that the second does.
#define LINES 2
#define RUN (CHANNELS == 1 ? 4 : CHANNELS == 2 ? 2 : 1)

// Neighbours added, within each half as a processor does it.
INLINE int8 add_pairs(int8 a, int8 b) {
  return (int8)(a.s02, b.s02, a.s46, b.s46) + (int8)(a.s13, b.s13, a.s57, b.s57);
}

// The horizontal pass over LINES rows of scratch, which share the loads of places and weights. For each 8
// taps the weights hold columns 0 and 8, then 1 and 9, up to 3 and 11; after all taps, the same from 4 and 12
// on.
INLINE void weigh_columns(int8 sums[LINES][2], int start, global const short* lines, int line_stride,
                          global const int* restrict x_first, global const short* restrict x_weights,
                          int x_taps, int x) {
  global const short* weights = x_weights + x * x_taps;
  UNROLL for (int part = 0; part < 2; ++part) {
    global const int* first = x_first + x + 4 * part;
    int8 products[LINES][4];
    UNROLL for (int i = 0; i < 4 * LINES; ++i) products[i / 4][i % 4] = 0;
    _Pragma("nounroll") for (global const short* row = lines; row < lines + x_taps; row += 8, weights += 64) {
      UNROLL for (int i = 0; i < 4; ++i) {
        const short16 own_weights = LOAD(short, weights + 16 * i);
        UNROLL for (int line = 0; line < LINES; ++line) {
          global const short* from = row + line * line_stride;
          const short16 samples =
              (short16)(LOAD_N(short, 8, from + first[i]), LOAD_N(short, 8, from + first[i + 8]));
          products[line][i] += multiply_pairs(samples, own_weights);
        }
      }
    }
    UNROLL for (int line = 0; line < LINES; ++line) {
      const int8* own = products[line];
      sums[line][part] = start + add_pairs(add_pairs(own[0], own[1]), add_pairs(own[2], own[3]));
    }
  }
}

// `scratch` has `scratch_rows` rows of `scratch_width` for each work-item.
KERNEL resize(INPUT(image), PLAN_PARAMETERS, int2 size, int2 image_size, global short* scratch,
              int scratch_rows, int scratch_width, int highest, SINK_PARAMETERS) {
  global const int* x_first = first_inputs(tables, x_places);
  global const short* x_weights = tap_weights(tables, x_places);
  const int x_taps = tap_count(x_places);
  global const int* y_first = first_inputs(tables, y_places);
  global const short* y_weights = tap_weights(tables, y_places);
  const int y_taps = tap_count(y_places);
  global short* planes = scratch + get_global_id(0) * scratch_rows * scratch_width;
  const int line_stride = CHANNELS * scratch_width;
  // A ring of the last rows that the first pass made.
  global short* between = planes + LINES * line_stride;
  const int ring = y_taps + LINES - 1;
  const int end = strip_start(get_global_id(0) + 1, size.y);
  int next_row = 0;
  for (int y = strip_start(get_global_id(0), size.y); y < end; ++y) {
    VEC(SAMPLE) pixels[CHANNELS];
    const int top = y_first[y];
    for (next_row = max(next_row, top); next_row < top + y_taps; next_row += LINES) {
      for (int line = 0; line < LINES; ++line) {
        for (int x = 0; x < image_size.x; x += LANES) {
          load_pixels(ROW(image, min(next_row + line, image_size.y - 1)), x, image_size.x, pixels);
          FOR_EACH_CHANNEL (c, CHANNELS)
            STORE(short, planes + line * line_stride + c * scratch_width + x, TO_SHORT(pixels[c]));
        }
      }
      _Pragma("nounroll") for (int c = 0; c < CHANNELS; ++c) {
        global short* to[LINES];
        FOR_EACH_CHANNEL (line, LINES)
          to[line] = between + (next_row + line) % ring * line_stride + c * scratch_width;
        for (int x = 0; x < size.x; x += LANES) {
          int8 sums[LINES][2];
          weigh_columns(sums, FIRST_START, planes + c * scratch_width, line_stride, x_first, x_weights,
                        x_taps, x);
          FOR_EACH_CHANNEL (line, LINES) STORE(short, to[line] + x, end_first_pass(sums[line], highest));
        }
      }
    }
    global const short* weights = y_weights + y * y_taps;
    const int top_slot = top % ring;
    for (int x = 0; x < size.x; x += RUN * LANES) {
      int8 sums[RUN][CHANNELS][2];
#define FOR_EACH_SUM(k, c) UNROLL for (int k = 0; k < RUN; ++k) FOR_EACH_CHANNEL (c, CHANNELS)
      FOR_EACH_SUM(k, c) sums[k][c][0] = sums[k][c][1] = START;
      _Pragma("nounroll") for (int t = 0, slot = top_slot; t < y_taps; t += 2) {
        global const short* upper = between + slot * line_stride + x;
        slot = slot + 1 == ring ? 0 : slot + 1;
        global const short* lower = between + slot * line_stride + x;
        slot = slot + 1 == ring ? 0 : slot + 1;
        FOR_EACH_SUM(k, c) {
          const int at = c * scratch_width + k * LANES;
          add_rows(sums[k][c], LOAD(short, upper + at), LOAD(short, lower + at), weights + t);
        }
      }
      UNROLL for (int k = 0; k < RUN; ++k) {
        FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = end_second_pass(sums[k][c], highest);
        if (x + k * LANES < size.x) emit(SINK_ARGUMENTS, x + k * LANES, y, pixels);
      }
    }
  }
}
