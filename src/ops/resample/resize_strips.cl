// The CPU schedule: a work-item walks a strip of rows through a few rows of scratch memory.
// Processors multiply pairs of signed 16-bit numbers fastest, so 16-bit samples are held less 32768.
// The weights sum to one, and a sum starts with what that takes away.

#define BIAS ((short)-32768)
#define UNBIAS (32768 << 14)
#if EIGHT_BIT
#define TO_SHORT(v) CONVERT(short, v)
#define FIRST_START 0
#else
#define TO_SHORT(v) (as_short16(v) ^ BIAS)
#define FIRST_START UNBIAS
#endif

INLINE int8 multiply_pairs(short16 a, short16 b) {
#if defined(CLANG_ON_CPU) && defined(__AVX2__)
  return __builtin_ia32_pmaddwd256(a, b);
#else
  return convert_int8(a.even) * convert_int8(b.even) + convert_int8(a.odd) * convert_int8(b.odd);
#endif
}

// Neighbours added, within each half as a processor does it.
INLINE int8 add_pairs(int8 a, int8 b) {
  return (int8)(a.s02, b.s02, a.s46, b.s46) + (int8)(a.s13, b.s13, a.s57, b.s57);
}

// Eight outputs of the horizontal pass. For each 8 taps the weights hold outputs 0 and 4, then 1 and 5...
INLINE int8 weigh_eight(global const short* row, global const int* first, global const short* weights,
                        int taps) {
  int8 sums[4] = {0, 0, 0, 0};
  _Pragma("nounroll") for (int t = 0; t < taps; t += 8, weights += 64, row += 8) {
    UNROLL for (int i = 0; i < 4; ++i) {
      const short16 samples =
          (short16)(LOAD_N(short, 8, row + first[i]), LOAD_N(short, 8, row + first[i + 4]));
      sums[i] += multiply_pairs(samples, LOAD(short, weights + 16 * i));
    }
  }
  return add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
}

INLINE int16 weigh_columns(global const short* row, TAPS(x), int x) {
  return (int16)(weigh_eight(row, x_first + x, x_weights + x * x_taps, x_taps),
                 weigh_eight(row, x_first + x + 8, x_weights + (x + 8) * x_taps, x_taps));
}

// Two taps of the vertical pass. `sums` holds columns 0-3 and 8-11, then 4-7 and 12-15.
INLINE void add_rows(int8* sums, short16 a, short16 b, global const short* two_weights) {
  const short16 weights = as_short16((int8)(*(global const int*)two_weights));
  sums[0] += multiply_pairs((short16)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s8, b.s8, a.s9, b.s9,
                                      a.sa, b.sa, a.sb, b.sb),
                            weights);
  sums[1] += multiply_pairs((short16)(a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7, a.sc, b.sc, a.sd, b.sd,
                                      a.se, b.se, a.sf, b.sf),
                            weights);
}

INLINE int16 in_order(const int8* sums) {
  return (int16)(sums[0].lo, sums[1].lo, sums[0].hi, sums[1].hi);
}

INLINE short16 end_first_pass(int16 sums, int highest) {
  return as_short16(CONVERT(ushort, END_FIRST_PASS(sums))) ^ BIAS;
}

// Spans that the vertical pass makes at once, to share the work on weights and addresses.
#define RUN 4

// `scratch` has `scratch_rows` rows of `scratch_width` for each work-item.
KERNEL resize(INPUT(image), TAPS(x), TAPS(y), int2 size, int2 image_size, global short* scratch,
              int scratch_rows, int scratch_width, int highest, SINK_PARAMETERS) {
  global short* planes = scratch + get_global_id(0) * scratch_rows * scratch_width;
  global short* between = planes + CHANNELS * scratch_width;
  const int end = strip_start(get_global_id(0) + 1, size.y);
  int next_row = 0;
  for (int y = strip_start(get_global_id(0), size.y); y < end; ++y) {
    const int top = y_first[y];
    global const short* weights = y_weights + y * y_taps;
    VEC(SAMPLE) pixels[CHANNELS];
#if HORIZONTAL_FIRST
    // `between` is a ring of the last y_taps rows.
    for (next_row = max(next_row, top); next_row < top + y_taps; ++next_row) {
      for (int x = 0; x < image_size.x; x += LANES) {
        load_pixels(ROW(image, min(next_row, image_size.y - 1)), x, image_size.x, pixels);
        FOR_EACH_CHANNEL (c, CHANNELS) STORE(short, planes + c * scratch_width + x, TO_SHORT(pixels[c]));
      }
      for (int c = 0; c < CHANNELS; ++c) {
        global short* to = between + (next_row % y_taps * CHANNELS + c) * scratch_width;
        for (int x = 0; x < size.x; x += LANES) {
          STORE(short, to + x,
                end_first_pass(
                    FIRST_START + weigh_columns(planes + c * scratch_width, x_first, x_weights, x_taps, x),
                    highest));
        }
      }
    }
    const int top_slot = top % y_taps;
    for (int x = 0; x < size.x; x += LANES) {
      int8 sums[CHANNELS][2];
      FOR_EACH_CHANNEL (c, CHANNELS) sums[c][0] = sums[c][1] = UNBIAS;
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
      FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = CONVERT(SAMPLE, END_SECOND_PASS(in_order(sums[c])));
      emit(SINK_ARGUMENTS, x, y, pixels);
    }
#else
    for (int at = 0; at < image_size.x * CHANNELS; at += RUN * LANES) {
      int8 sums[RUN][2];
      UNROLL for (int k = 0; k < RUN; ++k) sums[k][0] = sums[k][1] = FIRST_START;
      _Pragma("nounroll") for (int t = 0; t < y_taps; t += 2) {
        global const SAMPLE* upper = (global const SAMPLE*)ROW(image, top + t) + at;
        global const SAMPLE* lower =
            (global const SAMPLE*)ROW(image, MIN(top + t + 1, image_size.y - 1)) + at;
        UNROLL for (int k = 0; k < RUN; ++k) {
          add_rows(sums[k], TO_SHORT(LOAD(SAMPLE, upper + k * LANES)),
                   TO_SHORT(LOAD(SAMPLE, lower + k * LANES)), weights + t);
        }
      }
      UNROLL for (int k = 0; k < RUN; ++k) {
        STORE(short, (CHANNELS == 1 ? planes : between) + at + k * LANES,
              end_first_pass(in_order(sums[k]), highest));
      }
    }
    for (int x = 0; CHANNELS > 1 && x < image_size.x; x += LANES) {
      short16 channels[CHANNELS];
      load_between((global const uchar*)between, x, image_size.x, channels);
      FOR_EACH_CHANNEL (c, CHANNELS) STORE(short, planes + c * scratch_width + x, channels[c]);
    }
    for (int x = 0; x < size.x; x += LANES) {
      FOR_EACH_CHANNEL (c, CHANNELS) {
        const int16 sums = UNBIAS + weigh_columns(planes + c * scratch_width, x_first, x_weights, x_taps, x);
        pixels[c] = CONVERT(SAMPLE, END_SECOND_PASS(sums));
      }
      emit(SINK_ARGUMENTS, x, y, pixels);
    }
#endif
  }
}
