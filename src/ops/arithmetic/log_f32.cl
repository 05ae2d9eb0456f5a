// Our own, because drivers' differ in their last bits, even between vector widths.
// x = 2^n (1 + f), and log(1 + f) = f - f^2/2 + f^3 P(f). P is a minimax fit for 1 + f within a factor of
// the root of 2 from 1.
INLINE VEC(float) JOIN(STEP, _f32)(VEC(float) x) {
  const int root_of_half = 0x3f3504f3;
  // Subnormal, zero, negative, infinite or NaN. Few spans have any, so the rest skip the work for them.
  const bool unusual = ANY(REINTERPRET(uint, x) - 0x00800000u >= 0x7f000000u);
  VEC(int) bits = REINTERPRET(int, x);
  if (unusual) bits = x < FLT_MIN ? (REINTERPRET(int, x * 0x1p23f) & 0x7fffffff) - (23 << 23) : bits;
  bits -= root_of_half;
  const VEC(float) n = CONVERT(float, bits >> 23);
  const VEC(float) f = REINTERPRET(float, (bits & 0x7fffff) + root_of_half) - 1.0f;
  const float fit[] = {-0.0763449296f, 0.12761575f,   -0.131601825f, 0.142017588f, -0.166233569f,
                       0.200012267f,   -0.250008196f, 0.333333313f,  -0.5f};
  VEC(float) tail = fit[0];
  UNROLL for (int i = 1; i < 9; ++i) tail = FMA(tail, f, fit[i]);
  const VEC(float) result = FMA(n, 0x1.62e4p-1f, FMA(f * f, tail, FMA(n, 0x1.7f7d1cp-20f, f)));
  if (!unusual) return result;
  const VEC(float) outside = x == 0.0f ? SPLAT(float, -INFINITY) : SPLAT(float, NAN);
  const VEC(float) inside = x == INFINITY ? x : result;
  return x > 0.0f ? inside : outside;
}
