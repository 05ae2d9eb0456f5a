// One pass in floats, which neither rounds nor clamps. Horizontal weights lie tap by tap.
KERNEL resize_floats(INPUT(image), global const uchar* restrict tables, int4 places, int outputs, int2 size,
                     SINK_PARAMETERS) {
  global const int* first = (global const int*)(tables + places.s0);
  global const float* weights = (global const float*)(tables + places.s1);
  const int taps = places.s2;
  FOR_EACH_SPAN (x, y, size) {
    VEC(float) sums[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) sums[c] = 0;
    _Pragma("nounroll") for (int t = 0; t < taps; ++t) {
      VEC(SAMPLE) pixels[CHANNELS];
#if HORIZONTAL
      global const SAMPLE* row = (global const SAMPLE*)ROW(image, y) + t * CHANNELS;
      UNROLL for (int i = 0; i < LANES; ++i) {
        FOR_EACH_CHANNEL (c, CHANNELS) LANE(SAMPLE, pixels[c], i) = row[(size_t)first[x + i] * CHANNELS + c];
      }
      const VEC(float) weight = LOAD_ALIGNED(float, weights + (size_t)t * outputs + x);
#else
      load_pixels(ROW(image, first[y] + t), x, size.x, pixels);
      const float weight = weights[(size_t)t * outputs + y];
#endif
      FOR_EACH_CHANNEL (c, CHANNELS) sums[c] += weight * CONVERT(float, pixels[c]);
    }
    emit(SINK_ARGUMENTS, x, y, sums);
  }
}
