// Powers for colours and weights: our own, so that every device gives the same bits, and without the special
// cases of exp_f32.cl and log_f32.cl. Several steps of one program may bring this text.
#ifndef QUICK_POWERS
#define QUICK_POWERS

// 2^x for x from -126 to 127, by Taylor's series of the fraction. Degree 4 is good to 6e-5, and 6 to 2e-7.
INLINE VEC(float) power_of_two(VEC(float) x, int degree) {
  const float terms[] = {
      1, 0.693147181f, 0.240226507f, 0.0555041087f, 0.00961812911f, 0.00133335581f, 0.000154035304f};
  // A sum this large has no fraction left, and its low bits are the nearest whole number.
  const VEC(float) shifted = x + 0x1.8p23f;
  const VEC(float) fraction = x - (shifted - 0x1.8p23f);
  VEC(float) series = terms[degree];
  UNROLL for (int i = 5; i >= 0; --i) if (i < degree) series = FMA(series, fraction, terms[i]);
  return REINTERPRET(float, REINTERPRET(uint, series) + (REINTERPRET(uint, shifted) << 23));
}

// Of a positive number that is neither tiny nor huge. With x = 2^n m, log m is 2 artanh((m - 1) / (m + 1)).
INLINE VEC(float) power_of(VEC(float) x, float exponent) {
  const int root_of_half = 0x3f3504f3;
  const VEC(int) bits = REINTERPRET(int, x) - root_of_half;
  const VEC(float) m = REINTERPRET(float, (bits & 0x7fffff) + root_of_half);
  const VEC(float) s = (m - 1.0f) / (m + 1.0f);
  const VEC(float) square = s * s;
  const VEC(float) series =
      FMA(FMA(FMA(square, 0.412198583f, 0.577078016f), square, 0.961796694f), square, 2.88539008f);
  return power_of_two(FMA(s, series, CONVERT(float, bits >> 23)) * exponent, 6);
}

#endif
