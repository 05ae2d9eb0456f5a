// Strips with the horizontal pass first, as for an enlargement.

// The rows of scratch that are weighed together.
#define LINES (CHANNELS % 2 == 0 ? 2 : 1)

// Neighbours added, within each half as a processor does it.
INLINE int8 add_pairs(int8 a, int8 b) {
  return (int8)(a.s02, b.s02, a.s46, b.s46) + (int8)(a.s13, b.s13, a.s57, b.s57);
}

// The horizontal pass over LINES rows of scratch, which share the loads of places and weights. For each 8
// taps the weights hold columns 0 and 8, then 1 and 9, up to 3 and 11; after all taps, the same from 4 and 12
// on.
INLINE void weigh_columns(int8 sums[LINES][2], int start, global const short* lines, int line_stride, TAPS(x),
                          int x) {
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
KERNEL resize(INPUT(image), TAPS(x), TAPS(y), int2 size, int2 image_size, global short* scratch,
              int scratch_rows, int scratch_width, int highest, SINK_PARAMETERS) {
  global short* planes = scratch + get_global_id(0) * scratch_rows * scratch_width;
  global short* between = planes + CHANNELS * scratch_width;
  const int end = strip_start(get_global_id(0) + 1, size.y);
  int next_row = 0;
  for (int y = strip_start(get_global_id(0), size.y); y < end; ++y) {
    VEC(SAMPLE) pixels[CHANNELS];
    const int top = y_first[y];
    global const short* weights = y_weights + y * y_taps;
    // `between` is a ring of the last y_taps rows.
    for (next_row = max(next_row, top); next_row < top + y_taps; ++next_row) {
      for (int x = 0; x < image_size.x; x += LANES) {
        load_pixels(ROW(image, min(next_row, image_size.y - 1)), x, image_size.x, pixels);
        FOR_EACH_CHANNEL (c, CHANNELS) STORE(short, planes + c * scratch_width + x, TO_SHORT(pixels[c]));
      }
      for (int c = 0; c < CHANNELS; c += LINES) {
        global short* to = between + (next_row % y_taps * CHANNELS + c) * scratch_width;
        for (int x = 0; x < size.x; x += LANES) {
          int8 sums[LINES][2];
          weigh_columns(sums, FIRST_START, planes + c * scratch_width, scratch_width, x_first, x_weights,
                        x_taps, x);
          FOR_EACH_CHANNEL (line, LINES)
            STORE(short, to + line * scratch_width + x, end_first_pass(sums[line], highest));
        }
      }
    }
    const int top_slot = top % y_taps;
    for (int x = 0; x < size.x; x += LANES) {
      int8 sums[CHANNELS][2];
      FOR_EACH_CHANNEL (c, CHANNELS) sums[c][0] = sums[c][1] = START;
      _Pragma("nounroll") for (int t = 0, slot = top_slot; t < y_taps; t += 2) {
        global const short* upper = between + slot * CHANNELS * scratch_width + x;
        slot = slot + 1 == y_taps ? 0 : slot + 1;
        global const short* lower = between + slot * CHANNELS * scratch_width + x;
        slot = slot + 1 == y_taps ? 0 : slot + 1;
        FOR_EACH_CHANNEL (c, CHANNELS) {
          add_rows(sums[c], LOAD(short, upper + c * scratch_width), LOAD(short, lower + c * scratch_width),
                   weights + t);
        }
      }
      FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = end_second_pass(sums[c], highest);
      emit(SINK_ARGUMENTS, x, y, pixels);
    }
  }
}
