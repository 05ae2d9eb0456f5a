// Leptonica's decision from the sums of a window's values and squares. SUM holds the latter.

typedef struct {
  // Of the window's pixels.
  uint count;
  float reciprocal;
  float k;
  // By mean and value: the least variance that makes ink.
  global const ushort* least_variances;
} Rule;

// The test is `value + 1 - mean (1 - k) <= mean k sqrt(variance) / 128`. Squared and in floats it settles
// nearly every pixel, and the table has Leptonica's roundings for those that are close.
INLINE VEC(uchar) is_ink(Rule rule, VEC(uchar) values, VEC(SUM) sums, VEC(SUM) squares) {
  const VEC(int) means = CONVERT(int, rule.reciprocal* CONVERT(float, REINTERPRET(SIGNED_SUM, sums)));
  const VEC(float) mean = CONVERT(float, means);
  const VEC(float) halves = CONVERT(float, REINTERPRET(SIGNED_SUM, squares >> 1));
  const VEC(float) variance = 2 * rule.reciprocal * halves - mean * mean;
  const VEC(float) gap = CONVERT(float, values) + 1 - mean * (1 - rule.k);
  const VEC(float) slope = mean * (rule.k / 128);
  const VEC(float) weight = slope * slope;
  const VEC(float) margin = weight * variance - gap * fabs(gap);
  VEC(uchar) ink = CONVERT(uchar, (margin >= 0) & 1);
  // The variance is rounded to a whole number, and the rest allows for the error of floats.
  if (ANY(fabs(margin) <= 0.7f * weight + 1e-3f * fabs(gap) + 1e-6f)) {
    UNROLL_ON_GPU for (int i = 0; i < LANES; ++i) {
      const int m = LANE(int, means, i) & 255;
      const ulong least = m * m + rule.least_variances[m * 256 + LANE(uchar, values, i)];
      LANE(uchar, ink, i) = LANE(SUM, squares, i) + (ulong)(rule.count / 2) >= least * rule.count;
    }
  }
  return ink;
}
