// Both passes of a separable filter with mirrored borders, for the CPU schedule. A band of ROWS rows is
// summed down into lines that stay in the cache, and each line is then summed across. The sums and their
// order are those of convolve_pass.cl.
//
// `weights` has those down and then those across. Each strip has `lines` for a band, `pitch` apart, and
// `starts` for the rows that a band reads. `sharpening` is an amount and a threshold, which is negative for
// none.

// Spans that are summed across together, so that no addition waits for the one before.
#define RUN (WORK_BYTES == 8 ? 2 : 4)

INLINE void sum_down(global const uchar* image, global const long* starts, int count,
                     global const WORK* restrict weights, int taps, global WORK* lines, int pitch) {
  for (int next = 0; next < count; next += LANES) {
    // The last span ends with the row, since wrapped memory may end there too.
    const int x = MAX(MIN(next, count - LANES), 0);
    global const uchar* column = image + x * SAMPLE_BYTES;
    VEC(WORK) sums[ROWS];
    VEC(WORK) rows[ROWS];
    UNROLL for (int r = 0; r < ROWS; ++r) sums[r] = rows[r] = 0;
    UNROLL for (int r = 1; r < ROWS; ++r) rows[r] = load_work(column + starts[r - 1]);
    _Pragma("nounroll") for (long t = 0; t < taps; ++t) {
      slide_rows(rows, load_work(column + starts[t + ROWS - 1]));
      UNROLL for (int r = 0; r < ROWS; ++r) sums[r] += weights[t] * rows[r];
    }
    UNROLL for (int r = 0; r < ROWS; ++r) STORE(WORK, lines + r * pitch + x, sums[r]);
  }
}

#if WORK_IS_SHORT
// A Gaussian with whole weights changes nothing.
#define sharpened(blurred, own, count, sharpening) (blurred)
#else
// As filtering::sharpened(). So many of the image's own samples are left in the row.
INLINE VEC(WORK) sharpened(VEC(WORK) blurred, global const SAMPLE* own, int left, JOIN(WORK, 2) sharpening) {
  VEC(WORK) samples;
  if (left >= LANES) {
    samples = load_work((global const uchar*)own);
  } else {
    WORK last[LANES] = {0};
    _Pragma("nounroll") for (int i = 0; i < left; ++i) last[i] = own[i];
    samples = JOIN(vload, LANES)(0, last);
  }
  return fabs(samples - blurred) < sharpening.s1 ? samples : samples + (samples - blurred) * sharpening.s0;
}
#endif

INLINE void sum_across(global const WORK* line, int count, int channels, global const WORK* restrict weights,
                       int taps, int divisor, int type, global const SAMPLE* own, JOIN(WORK, 2) sharpening,
                       global const uchar* later_row, global uchar* row) {
  for (int x = 0; x < count; x += RUN * LANES) {
    UNROLL for (int at = 0; at < RUN * LANES * SAMPLE_BYTES; at += 64)
        FETCH_AHEAD(later_row + x * SAMPLE_BYTES + at);
    VEC(WORK) sums[RUN];
    UNROLL for (int i = 0; i < RUN; ++i) sums[i] = 0;
    global const WORK* from = line + x - taps / 2 * channels;
    _Pragma("nounroll") for (long t = 0; t < taps; ++t, from += channels) {
      UNROLL for (int i = 0; i < RUN; ++i) sums[i] += weights[t] * LOAD(WORK, from + i * LANES);
    }
    UNROLL for (int i = 0; i < RUN; ++i) {
      const int at = x + i * LANES;
      if (at >= count) break;
      if (sharpening.s1 >= 0) sums[i] = sharpened(sums[i], own + at, count - at, sharpening);
      store_sum(row, at, type, sums[i], divisor);
    }
  }
}

KERNEL convolve_strips(INPUT(image), int2 size, int channels, global const WORK* restrict weights, int2 taps,
                       int divisor, int type, JOIN(WORK, 2) sharpening, global WORK* lines, int margin,
                       int pitch, global long* starts, OUTPUT(target)) {
  const int strip = get_global_id(0);
  const int count = size.x * channels;
  const int rows_read = taps.y + ROWS - 1;
  lines += (size_t)strip * ROWS * pitch + margin;
  starts += (size_t)strip * rows_read;
  const int end = strip_start(strip + 1, size.y);
  for (int y = strip_start(strip, size.y); y < end; y += ROWS) {
    for (int i = 0; i < rows_read; ++i)
      starts[i] = (long)reflect(y - taps.y / 2 + i, size.y) * (int)image_at.s1;
    sum_down(ROW(image, 0), starts, count, weights, taps.y, lines, pitch);
    _Pragma("nounroll") for (int r = 0; r < MIN(ROWS, end - y); ++r) {
      mirror_ends(lines + r * pitch, size.x, channels, taps.x / 2);
      sum_across(lines + r * pitch, count, channels, weights + taps.y, taps.x, divisor, type,
                 (global const SAMPLE*)ROW(image, y + r), sharpening, ROW(image, y + r + ROWS + taps.y / 2),
                 ROW(target, y + r));
    }
  }
}
