// sRGB's curve, after quick_powers.cl. What is negative, NaN or absurdly large takes its straight part.
#ifndef SRGB_CURVE
#define SRGB_CURVE

INLINE VEC(float) linear_of(VEC(float) coded) {
  const VEC(float) base = FMA(coded, 1 / 1.055f, 0.055f / 1.055f);
  return (coded > 0.04045f) & (coded < 1e15f) ? base * base * power_of(base, 0.4f) : coded * (1 / 12.92f);
}

INLINE VEC(float) coded_of(VEC(float) linear) {
  return (linear > 0.0031308f) & (linear < 1e36f) ? FMA(power_of(linear, 1 / 2.4f), 1.055f, -0.055f)
                                                  : linear * 12.92f;
}

#endif
