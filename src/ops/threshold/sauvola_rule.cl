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
// nearly every pixel. Returns false if one of the span is too close for that, and else margins that are
// negative for paper.
INLINE bool find_margins(Rule rule, VEC(uchar) values, VEC(SUM) sums, VEC(SUM) squares,
                         VEC(float) * margins) {
  const VEC(float) near_mean = rule.reciprocal * CONVERT(float, REINTERPRET(SIGNED_SUM, sums));
#if SCHEDULE_CPU
  // A processor converts signed numbers only.
  const VEC(float) mean = CONVERT(float, CONVERT(int, near_mean));
  const VEC(float) mean_square = mean * mean;
  const VEC(float) variance =
      FMA(2 * rule.reciprocal, CONVERT(float, REINTERPRET(SIGNED_SUM, squares >> 1)), -mean_square);
#else
  const VEC(float) mean = trunc(near_mean);
  const VEC(float) mean_square = mean * mean;
  const VEC(float) variance = FMA(rule.reciprocal, CONVERT(float, squares), -mean_square);
#endif
  const VEC(float) gap = FMA(mean, rule.k - 1, CONVERT(float, values) + 1);
  const VEC(float) weight = mean_square * (rule.k * rule.k / 16384);
  const VEC(float) margin = FMA(weight, variance, -gap * fabs(gap));
  *margins = margin;
  // Leptonica rounds the variance to a whole number. The rest allows for the error of floats, which for the
  // gap's square is below sqrt(weight) / 100.
  return !ANY(fabs(margin) <= FMA(weight, 0.7f, 3e-4f));
}

// The table has Leptonica's roundings.
INLINE bool is_ink(Rule rule, uint value, SUM sum, SUM squares) {
  const int mean = (int)(rule.reciprocal * (float)(SIGNED_SUM)sum) & 255;
  const ulong least = mean * mean + rule.least_variances[mean * 256 + value];
  return squares + (ulong)(rule.count / 2) >= least * rule.count;
}
