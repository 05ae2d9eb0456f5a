// `image` is planes of floats, padded for the window. A tap is its place in the window, and the binary
// logarithm of its weight for that place. `falloff` times the squared difference in colour is added to that.

typedef struct {
  int x, y;
  float exponent;
} Tap;

KERNEL bilateral(INPUT(image), global const Tap* restrict taps, int count, int radius, float falloff,
                 int2 size, SINK_PARAMETERS) {
  // Such a weight is as good as 0, and its products are still no subnormal numbers, which are slow.
  const float least_exponent = -60;
  FOR_EACH_SPAN (x, y, size) {
#define SAMPLES(c, across, down) \
  LOAD(float, (global const float*)PLANE_ROW(image, c, y + (down)) + x + (across))
    VEC(float) centre[CHANNELS];
    VEC(float) sums[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) {
      centre[c] = SAMPLES(c, radius, radius);
      sums[c] = 0;
    }
    // The centre's own weight. It is no tap, since its difference is 0.
    VEC(float) total = 1;
    _Pragma("nounroll") for (int t = 0; t < count; ++t) {
      const Tap tap = taps[t];
      VEC(float) differences[CHANNELS];
      FOR_EACH_CHANNEL (c, CHANNELS) differences[c] = SAMPLES(c, tap.x, tap.y) - centre[c];
      VEC(float) distance = CHANNELS == 1 ? differences[0] : fabs(differences[0]);
      UNROLL for (int c = 1; c < CHANNELS; ++c) distance += fabs(differences[c]);
      const VEC(float) exponent = FMA(distance * distance, falloff, tap.exponent);
      const VEC(float) weight =
          power_of_two(exponent > least_exponent ? exponent : SPLAT(float, least_exponent), 4);
      total += weight;
      FOR_EACH_CHANNEL (c, CHANNELS) sums[c] = FMA(weight, differences[c], sums[c]);
    }
    FOR_EACH_CHANNEL (c, CHANNELS) centre[c] += sums[c] / total;
    emit(SINK_ARGUMENTS, x, y, centre);
  }
}
