// The conversions between RGB and HSV or Lab, after srgb_curve.cl. Each changes three floats in place. RGB,
// saturation and value run from 0 to 1, and hue counts sixths of a turn. `for_bytes` says that samples and
// results are u8, for which less precision will do.
#ifndef COLOUR_SPACES
#define COLOUR_SPACES

INLINE VEC(float) weigh(const VEC(float) * v, float first, float second, float third) {
  return FMA(v[0], first, FMA(v[1], second, v[2] * third));
}

// A hue from `least_hue` to 0 stays there, so that it rounds to 0 and not to a whole turn.
INLINE void hsv_from_rgb(VEC(float) * v, float least_hue, bool for_bytes) {
  const VEC(float) top = MAX(MAX(v[0], v[1]), v[2]);
  const VEC(float) range = top - MIN(MIN(v[0], v[1]), v[2]);
  const VEC(float) lead = top == v[0] ? v[1] - v[2] : top == v[1] ? v[2] - v[0] : v[0] - v[1];
  const VEC(float) sector = top == v[0] ? SPLAT(float, 0) : top == v[1] ? SPLAT(float, 2) : SPLAT(float, 4);
  const VEC(float) hue = range == 0.0f ? SPLAT(float, 0) : sector + lead / range;
  v[0] = hue < least_hue ? hue + 6.0f : hue;
  v[1] = top == 0.0f ? SPLAT(float, 0) : range / fabs(top);
  v[2] = top;
}

INLINE void rgb_from_hsv(VEC(float) * v, float least_hue, bool for_bytes) {
  const VEC(float) hue = v[0] - 6.0f * floor(v[0] * (1 / 6.0f));
  const VEC(float) range = v[1] * v[2];
  const VEC(float) top = v[2];
  // A channel is full within a sixth of its own hue, and empty from two sixths on.
  FOR_EACH_CHANNEL (c, 3) {
    const VEC(float) apart = fabs(hue - 2.0f * c);
    const VEC(float) shortest = MIN(apart, 6.0f - apart);
    v[c] = top - range * CLAMP(shortest - 1.0f, SPLAT(float, 0), SPLAT(float, 1));
  }
}

// linear_of() from 0 to 1, by a least-squares fit that moves L, a and b by less than 0.1.
INLINE VEC(float) roughly_linear(VEC(float) coded) {
  const float fit[] = {-0.0765422712f, 0.28917755f,   -0.501595659f,  0.750535398f,
                       0.503581685f,   0.0339046354f, 0.000892524257f};
  VEC(float) curved = fit[0];
  UNROLL for (int i = 1; i < 7; ++i) curved = FMA(curved, coded, fit[i]);
  return coded > 0.04045f ? curved : coded * (1 / 12.92f);
}

// Of a positive number. A third of a float's bits, taken from a constant, is within 4% of x^(-1/3). The
// series of (1 - e)^(-1/3) improves that to 2e-5, and a step of Newton's to the last bits.
INLINE VEC(float) cube_root(VEC(float) x, bool roughly) {
  VEC(float)
  y = REINTERPRET(float,
                  CONVERT(int, FMA(CONVERT(float, REINTERPRET(int, x)), -1 / 3.0f, (float)0x54a2fa8c)));
  const VEC(float) e = FMA(-x * y, y * y, 1);
  y = FMA(y * e, FMA(FMA(e, 14 / 81.0f, 2 / 9.0f), e, 1 / 3.0f), y);
  if (!roughly) y = FMA(y * (1 / 3.0f), FMA(-x * y, y * y, 1), y);
  return x * y * y;
}

// The matrices are between linear sRGB and XYZ, with X and Z relative to those of D65.
#define WHITE_X 0.950456f
#define WHITE_Z 1.088754f

INLINE void lab_from_rgb(VEC(float) * v, float least_hue, bool for_bytes) {
  FOR_EACH_CHANNEL (c, 3) v[c] = for_bytes ? roughly_linear(v[c]) : linear_of(v[c]);
  VEC(float)
  f[3] = {weigh(v, 0.412453f / WHITE_X, 0.357580f / WHITE_X, 0.180423f / WHITE_X),
          weigh(v, 0.212671f, 0.715160f, 0.072169f),
          weigh(v, 0.019334f / WHITE_Z, 0.119193f / WHITE_Z, 0.950227f / WHITE_Z)};
  FOR_EACH_CHANNEL (c, 3)
    f[c] = f[c] > 216.0f / 24389 ? cube_root(f[c], for_bytes) : FMA(f[c], 841.0f / 108, 4.0f / 29);
  v[0] = (f[1] - 4.0f / 29) * 116.0f;
  v[1] = (f[0] - f[1]) * 500.0f;
  v[2] = (f[1] - f[2]) * 200.0f;
}

// What sRGB cannot show is clipped, as in OpenCV.
INLINE void rgb_from_lab(VEC(float) * v, float least_hue, bool for_bytes) {
  const VEC(float) y = FMA(v[0], 1 / 116.0f, 4.0f / 29);
  VEC(float) f[3] = {FMA(v[1], 1 / 500.0f, y), y, FMA(v[2], -1 / 200.0f, y)};
  FOR_EACH_CHANNEL (c, 3) f[c] = f[c] > 6.0f / 29 ? f[c] * f[c] * f[c] : (f[c] - 4.0f / 29) * (108.0f / 841);
  v[0] = weigh(f, 3.2404813f * WHITE_X, -1.5371515f, -0.4985363f * WHITE_Z);
  v[1] = weigh(f, -0.9692549f * WHITE_X, 1.8759900f, 0.0415559f * WHITE_Z);
  v[2] = weigh(f, 0.0556466f * WHITE_X, -0.2040413f, 1.0573111f * WHITE_Z);
  FOR_EACH_CHANNEL (c, 3) {
    v[c] = v[c] < 0.0f ? SPLAT(float, 0) : v[c];
    v[c] = v[c] >= 1.0f ? SPLAT(float, 1) : coded_of(v[c]);
  }
}

#endif
