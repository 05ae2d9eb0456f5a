// Strips with the vertical pass first, as for a reduction. A band of eight rows is turned on its side between
// the passes, so that the horizontal one also weighs whole vectors: a pair of columns in all eight rows.

#define BAND 8
// Spans that the vertical pass makes at once, to share the work on weights and addresses.
#define RUN 4

INLINE void transpose(int8* rows) {
  int8 pairs[8];
  UNROLL for (int i = 0; i < 8; i += 2) {
    const int8 a = rows[i], b = rows[i + 1];
    pairs[i] = (int8)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5);
    pairs[i + 1] = (int8)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7);
  }
  int8 fours[8];
  UNROLL for (int i = 0; i < 4; ++i) {
    const int8 a = pairs[i / 2 * 4 + i % 2], b = pairs[i / 2 * 4 + i % 2 + 2];
    fours[2 * i] = (int8)(a.s01, b.s01, a.s45, b.s45);
    fours[2 * i + 1] = (int8)(a.s23, b.s23, a.s67, b.s67);
  }
  UNROLL for (int i = 0; i < 4; ++i) {
    rows[i] = (int8)(fours[i].lo, fours[i + 4].lo);
    rows[i + 4] = (int8)(fours[i].hi, fours[i + 4].hi);
  }
}

// RUN spans of a row, whose channels stay interleaved.
INLINE void weigh_rows(global short* to, INPUT(image), int at, int top, int height,
                       global const short* weights, int taps, int highest) {
#ifdef CLANG_ON_CPU
  // A band reads more rows side by side than a processor follows by itself. The lowest are the new ones.
  UNROLL for (int t = 1; t <= 3; ++t) __builtin_prefetch(
      (const void*)((size_t)ROW(image, top + taps - t) + (at + 4 * RUN * LANES) * sizeof(SAMPLE)));
#endif
  int8 sums[RUN][2];
  UNROLL for (int k = 0; k < RUN; ++k) sums[k][0] = sums[k][1] = FIRST_START;
  _Pragma("nounroll") for (int t = 0; t < taps; t += 2) {
    global const SAMPLE* upper = (global const SAMPLE*)ROW(image, top + t) + at;
    global const SAMPLE* lower = (global const SAMPLE*)ROW(image, MIN(top + t + 1, height - 1)) + at;
    UNROLL for (int k = 0; k < RUN; ++k) {
      add_rows(sums[k], TO_SHORT(LOAD(SAMPLE, upper + k * LANES)), TO_SHORT(LOAD(SAMPLE, lower + k * LANES)),
               weights + t);
    }
  }
  UNROLL for (int k = 0; k < RUN; ++k) STORE(short, to + k * LANES, end_first_pass(sums[k], highest));
}

// Half of a span's sums, for each row of the band. Places count pairs of columns, and a span's weights lie
// pair of taps by pair of taps.
INLINE void weigh_columns(int8* sums, global const int8* turned, global const int* restrict x_first,
                          global const short* restrict x_weights, int x_taps, int x, int part) {
  global const int* weights = (global const int*)(x_weights + x * x_taps) + 4 * part;
  global const int* first = x_first + x + 4 * part;
  UNROLL for (int i = 0; i < 8; ++i) sums[i] = START;
  _Pragma("nounroll") for (int t = 0; t < x_taps; t += 2, weights += LANES, ++turned) {
    UNROLL for (int i = 0; i < 8; ++i) {
      const int column = i / 4 * 8 + i % 4;
      sums[i] += multiply_pairs(as_short16(turned[first[column]]), as_short16((int8)(weights[column])));
    }
  }
  transpose(sums);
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
  // For each channel, `scratch_width / 2` pairs of columns.
  global int8* turned = (global int8*)(scratch + get_global_id(0) * scratch_rows * scratch_width);
  global short* piece = (global short*)turned + CHANNELS * BAND * scratch_width;
  const int piece_stride = RUN * LANES * CHANNELS;
  const int bands = (size.y + BAND - 1) / BAND;
  const int end = MIN(strip_start(get_global_id(0) + 1, bands) * BAND, size.y);
  for (int y = strip_start(get_global_id(0), bands) * BAND; y < end; y += BAND) {
    const int rows = MIN(BAND, end - y);
    for (int x = 0; x < image_size.x; x += RUN * LANES) {
      _Pragma("nounroll") for (int task = 0; task < rows * CHANNELS; ++task) {
        const int row = y + task / CHANNELS;
        weigh_rows(piece + task * RUN * LANES, PASS(image), x * CHANNELS + task % CHANNELS * RUN * LANES,
                   y_first[row], image_size.y, y_weights + row * y_taps, y_taps, highest);
      }
      _Pragma("nounroll") for (int at = 0; at < RUN * LANES; at += LANES) {
        int8 block[CHANNELS][BAND];
        UNROLL for (int r = 0; r < BAND; ++r) {
          short16 channels[CHANNELS];
          load_between((global const uchar*)(piece + r * piece_stride), at, RUN * LANES, channels);
          FOR_EACH_CHANNEL (c, CHANNELS) block[c][r] = as_int8(channels[c]);
        }
        FOR_EACH_CHANNEL (c, CHANNELS) {
          transpose(block[c]);
          UNROLL for (int i = 0; i < 8; ++i) turned[(c * scratch_width + x + at) / 2 + i] = block[c][i];
        }
      }
    }
    for (int x = 0; x < size.x; x += LANES) {
      int8 sums[CHANNELS][2][BAND];
      _Pragma("nounroll") for (int task = 0; task < 2 * CHANNELS; ++task) {
        int8 own[BAND];
        weigh_columns(own, turned + task / 2 * (scratch_width / 2), x_first, x_weights, x_taps, x, task % 2);
        UNROLL for (int r = 0; r < BAND; ++r) sums[task / 2][task % 2][r] = own[r];
      }
      _Pragma("nounroll") for (int r = 0; r < rows; ++r) {
        VEC(SAMPLE) pixels[CHANNELS];
        FOR_EACH_CHANNEL (c, CHANNELS) {
          const int8 span[2] = {sums[c][0][r], sums[c][1][r]};
          pixels[c] = end_second_pass(span, highest);
        }
        emit(SINK_ARGUMENTS, x, y + r, pixels);
      }
    }
  }
}
