// One pass of a separable filter, in WORK, for the GPU schedule. Going down it reads interleaved pixels, and
// going across the planes that the first pass made. The sum is divided by `divisor`.

KERNEL convolve_pass(INPUT(image), int2 size, global const WORK* restrict weights, int taps, WORK divisor,
                     SINK_PARAMETERS) {
  FOR_EACH_SPAN (x, y, size) {
    VEC(WORK) sums[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) sums[c] = 0;
#if ACROSS
    const int left = x - taps / 2;
    if (left >= 0 && left + taps - 1 + LANES <= size.x) {
      for (int t = 0; t < taps; ++t) {
        FOR_EACH_CHANNEL (c, CHANNELS)
          sums[c] += weights[t] * LOAD(WORK, (global const WORK*)PLANE_ROW(image, c, y) + left + t);
      }
    } else {
      WORK edge[CHANNELS][LANES] = {{0}};
      for (int t = 0; t < taps; ++t) {
        UNROLL_ON_GPU for (int i = 0; i < LANES; ++i) {
          const int column = reflect(left + t + i, size.x);
          FOR_EACH_CHANNEL (c, CHANNELS)
            edge[c][i] += weights[t] * ((global const WORK*)PLANE_ROW(image, c, y))[column];
        }
      }
      FOR_EACH_CHANNEL (c, CHANNELS) sums[c] = JOIN(vload, LANES)(0, edge[c]);
    }
    FOR_EACH_CHANNEL (c, CHANNELS) sums[c] /= divisor;
#else
    for (int t = 0; t < taps; ++t) {
      VEC(SAMPLE) pixels[CHANNELS];
      load_pixels(ROW(image, reflect(y - taps / 2 + t, size.y)), x, size.x, pixels);
      FOR_EACH_CHANNEL (c, CHANNELS) sums[c] += weights[t] * CONVERT(WORK, pixels[c]);
    }
#endif
    emit(SINK_ARGUMENTS, x, y, sums);
  }
}
