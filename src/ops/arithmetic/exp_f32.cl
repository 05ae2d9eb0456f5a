// Our own, because drivers' differ in their last bits, even between vector widths.
// x = n ln 2 + r, and the Taylor series of e^r for |r| <= 0.35.
INLINE VEC(float) JOIN(STEP, _f32)(VEC(float) x) {
  // Past these the result is infinite or zero. NaN fails both tests and stays.
  x = x > 89.0f ? SPLAT(float, 89) : x;
  x = x < -104.0f ? SPLAT(float, -104) : x;
  const VEC(float) shifted = FMA(x, 1.44269504f, 0x1.8p23f);
  const VEC(float) n = shifted - 0x1.8p23f;
  // The first part of ln 2 is short enough for an exact product.
  const VEC(float) r = FMA(n, -0x1.7f7d1cp-20f, FMA(n, -0x1.62e4p-1f, x));
  const float terms[] = {1 / 5040.0f, 1 / 720.0f, 1 / 120.0f, 1 / 24.0f, 1 / 6.0f, 1 / 2.0f, 1, 1};
  VEC(float) series = terms[0];
  UNROLL for (int i = 1; i < 8; ++i) series = FMA(series, r, terms[i]);
  // In two factors, since 2^n itself may be out of range.
  const VEC(int) power = REINTERPRET(int, shifted) - 0x4b400000;
  const VEC(int) part = power >> 1;
  return series * REINTERPRET(float, (part + 127) << 23) * REINTERPRET(float, (power - part + 127) << 23);
}
