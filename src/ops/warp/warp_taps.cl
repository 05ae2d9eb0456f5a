// Samples any type at any places, by any border rule. warp_bytes.cl has faster ways to the same results.

// As pixkiln::Sampling and pixkiln::Border.
#define NEAREST 0
#define BILINEAR 1
#define CUBIC 2
#define CONSTANT 0
#define REPLICATE 1
#define MIRROR 2
#define REFLECT 3
#define WRAP 4

// The pixel that stands for `i` in a row or column of `n`. For a constant border it is any that can be read.
INLINE VEC(int) index_inside(VEC(int) i, int n, int border) {
  if (border <= REPLICATE || !ANY((i < 0) | (i >= n))) return CLAMP(i, SPLAT(int, 0), SPLAT(int, n - 1));
  const int period = border == WRAP ? n : border == REFLECT ? 2 * n : MAX(2 * n - 2, 1);
  UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) LANE(int, i, lane) %= period;
  i += (i < 0) & period;
  return i < n ? i : period - (border == REFLECT ? 1 : 0) - i;
}

INLINE VEC(float) fraction_of(VEC(int) place) {
  return CONVERT(float, place & 127) * (1.0f / 128);
}

// Of the four pixels around a place.
INLINE void cubic_weights(VEC(int) place, VEC(float) * weights) {
  const VEC(float) far = fraction_of(place);
  const VEC(float) near = 1.0f - far;
  weights[0] = -0.75f * far * near * near;
  weights[1] = (1.25f * far - 2.25f) * far * far + 1.0f;
  weights[2] = (1.25f * near - 2.25f) * near * near + 1.0f;
  weights[3] = -0.75f * near * far * far;
}

// Gives the first pixel along one axis, and the weights from there on.
INLINE VEC(int) taps_around(VEC(int) place, int sampling, VEC(float) * weights) {
  if (sampling == CUBIC) {
    cubic_weights(place, weights);
    return (place >> 7) - 1;
  }
  weights[1] = fraction_of(place);
  weights[0] = sampling == NEAREST ? SPLAT(float, 1) : 1.0f - weights[1];
  return (place + (sampling == NEAREST ? 64 : 0)) >> 7;
}

INLINE VEC(SAMPLE) as_samples(VEC(float) sum) {
#if HIGHEST
  return CONVERT(SAMPLE, CONVERT(int, CLAMP(sum + 0.5f, SPLAT(float, 0), SPLAT(float, HIGHEST))));
#else
  return sum;
#endif
}

INLINE void sample_taps(INPUT(image), int2 size, Places at, int sampling, int border, float4 value,
                        VEC(SAMPLE) * pixels) {
  const int taps = 1 << sampling;
  VEC(float) across[4], down[4];
  const VEC(int) left = taps_around(at.x, sampling, across);
  const VEC(int) top = taps_around(at.y, sampling, down);
  const VEC(int) nowhere = at.x == NOWHERE;
  const int is_constant = border == CONSTANT ? -1 : 0;

  VEC(float) sums[CHANNELS];
  FOR_EACH_CHANNEL (c, CHANNELS) sums[c] = 0;
  UNROLL_ON_GPU for (int j = 0; j < taps; ++j) {
    VEC(int) rows = index_inside(top + j, size.y, border);
    VEC(float) levels[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) levels[c] = 0;
    UNROLL_ON_GPU for (int i = 0; i < taps; ++i) {
      VEC(int) columns = index_inside(left + i, size.x, border);
      const VEC(int) outside = ((columns != left + i) | (rows != top + j)) & is_constant;
      VEC(SAMPLE) found[CHANNELS];
      UNROLL for (int lane = 0; lane < LANES; ++lane) {
        global const SAMPLE* pixel =
            (global const SAMPLE*)ROW(image, LANE(int, rows, lane)) + LANE(int, columns, lane) * CHANNELS;
        FOR_EACH_CHANNEL (c, CHANNELS) LANE(SAMPLE, found[c], lane) = pixel[c];
      }
      FOR_EACH_CHANNEL (c, CHANNELS)
        levels[c] += (outside ? LANE(float, value, c) : CONVERT(float, found[c])) * across[i];
    }
    FOR_EACH_CHANNEL (c, CHANNELS) sums[c] += levels[c] * down[j];
  }
  FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = as_samples(nowhere ? LANE(float, value, c) : sums[c]);
}
