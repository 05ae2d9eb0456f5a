// From HDR's R'G'B' to SDR's. Powers are polynomials of FMAs, which are fast on a CPU and give the same bits
// on every device. Light is counted in units of SDR's white, 203 nits.
#ifndef HDR_LIGHT
#define HDR_LIGHT

typedef VEC(float) Floats;

// The host fills these in tone_map.cpp.
typedef struct {
  // For each of BT.709's primaries, its shares of the source's three. The fourth is a share of HLG's
  // luminance.
  float4 primaries[3];
  // A polynomial of five terms, the knee, one over the way from there to the peak, and the gamut's shoulder.
  float8 curve;
  int is_hlg;
} Tones;

#define TONE_PARAMETERS float4 red, float4 green, float4 blue, float8 curve, int is_hlg
#define TONES ((Tones){{red, green, blue}, curve, is_hlg})

// Within 1e-4. The float's bits are a rough logarithm, and the polynomial corrects that.
INLINE Floats quick_log2(Floats x) {
  const VEC(int) bits = REINTERPRET(int, MAX(x, SPLAT(float, 0x1p-40f)));
  const Floats m = REINTERPRET(float, (bits & 0x007fffff) | 0x3f800000);
  const Floats bend = FMA(FMA(FMA(m, -0.081617436f, 0.645159087f), m, -2.12072794f), m, 3.07015747f);
  return FMA(bend, m, FMA(CONVERT(float, bits), 0x1p-23f, -128.512884f));
}

// Within 1e-4 of the result, for x of -126 to 126.
INLINE Floats quick_exp2(Floats x) {
  const Floats rounded = x + 0x1.8p23f;
  const Floats f = x - (rounded - 0x1.8p23f);
  const Floats power = FMA(FMA(FMA(f, 0.0551720241f, 0.242612891f), f, 0.693261084f), f, 0.999927975f);
  return REINTERPRET(float, REINTERPRET(uint, power) + (REINTERPRET(uint, rounded) << 23));
}

// Newton's steps from a guess at the bits, since a GPU's division is not exact.
INLINE Floats quick_reciprocal(Floats x) {
  Floats r = REINTERPRET(float, 0x7ef311c7 - REINTERPRET(int, x));
  UNROLL for (int step = 0; step < 3; ++step) r = FMA(r, FMA(-x, r, 1.0f), r);
  return r;
}

// SMPTE ST 2084, as (e p(e)^2)^2. The fit is within a sixth of an 8-bit level of the result.
INLINE Floats light_of_pq(Floats e) {
  Floats p = FMA(FMA(e, 0.278819254f, 0.730331297f), e, -0.834044205f);
  p = FMA(FMA(FMA(p, e, 1.20531689f), e, 0.715020422f), e, 0.552797905f);
  const Floats root = e * p * p;
  return root * root;
}

// ITU-R BT.2100: e^2 / 3 up to 1/2, and then (exp((e - c) / a) + b) / 12.
INLINE Floats scene_of_hlg(Floats e) {
  const Floats upper = quick_exp2(FMA(e, 8.06728565f, -8.10192228f)) + 0.0237224100f;
  return e > 0.5f ? upper : e * e * (1.0f / 3);
}

// In place. HLG is shown as on a display of 1000 nits, where its 75% is SDR's white.
INLINE void to_light(Floats* rgb, const Tones* tones) {
  FOR_EACH_CHANNEL (c, 3) rgb[c] = CLAMP(rgb[c], SPLAT(float, 0), SPLAT(float, 1));
  if (tones->is_hlg) {
    Floats luminance = 0;
    FOR_EACH_CHANNEL (c, 3) {
      rgb[c] = scene_of_hlg(rgb[c]);
      luminance = FMA(rgb[c], tones->primaries[c].s3, luminance);
    }
    const float log2_of_peak = 2.30044837f;
    const Floats gain = quick_exp2(FMA(quick_log2(luminance), 0.2f, log2_of_peak));
    FOR_EACH_CHANNEL (c, 3) rgb[c] *= gain;
  } else {
    FOR_EACH_CHANNEL (c, 3) rgb[c] = light_of_pq(rgb[c]);
  }
}

// Mixes in white until no channel is below 0, which keeps the hue. The brightest channel stays, so colours
// that lie ever further outside still differ. Saturation is rolled off over the last `shoulder` of its range.
INLINE void into_gamut(Floats* rgb, float shoulder) {
  const Floats most = MAX(MAX(rgb[0], rgb[1]), rgb[2]);
  const Floats spread = most - MIN(MIN(rgb[0], rgb[1]), rgb[2]);
  const Floats excess = MAX(FMA(most, shoulder - 1, spread), SPLAT(float, 0));
  const Floats white = excess * excess * quick_reciprocal(FMA(FMA(most, shoulder, excess), spread, 0x1p-60f));
  FOR_EACH_CHANNEL (c, 3) rgb[c] = FMA(most - rgb[c], white, rgb[c]);
}

// In place, from the source's primaries to BT.709's.
INLINE void to_bt709(Floats* rgb, const Tones* tones) {
  const Floats light[3] = {rgb[0], rgb[1], rgb[2]};
  FOR_EACH_CHANNEL (c, 3) {
    const float4 shares = tones->primaries[c];
    rgb[c] = FMA(light[2], shares.s2, FMA(light[1], shares.s1, light[0] * shares.s0));
  }
}

// In place, on logarithms. The curve acts on the brightest channel, and the others keep their ratios to it.
INLINE void compress_highlights(Floats* stops, float8 curve) {
  const Floats above_knee = MAX(MAX(MAX(stops[0], stops[1]), stops[2]) - curve.s5, SPLAT(float, 0));
  const Floats t = MIN(above_knee * curve.s6, SPLAT(float, 1));
  const Floats rise = FMA(FMA(FMA(FMA(t, curve.s4, curve.s3), t, curve.s2), t, curve.s1), t, curve.s0);
  // BT.1886's display has a gamma of 2.4.
  const Floats change = FMA(rise, t, -above_knee) * (1 / 2.4f);
  FOR_EACH_CHANNEL (c, 3) stops[c] = FMA(stops[c], 1 / 2.4f, change);
}

// In place, for `count` pixels. A pixel's steps each wait for the last, so the pixels take turns at each
// step, which keeps a CPU busy.
INLINE void to_sdr(Floats (*rgb)[3], int count, const Tones* tones) {
#define FOR_EACH_PIXEL UNROLL_ON_GPU for (int p = 0; p < count; ++p)
  FOR_EACH_PIXEL to_light(rgb[p], tones);
  FOR_EACH_PIXEL {
    to_bt709(rgb[p], tones);
    into_gamut(rgb[p], tones->curve.s7);
  }
  FOR_EACH_PIXEL FOR_EACH_CHANNEL (c, 3) rgb[p][c] = quick_log2(rgb[p][c]);
  FOR_EACH_PIXEL compress_highlights(rgb[p], tones->curve);
  FOR_EACH_PIXEL FOR_EACH_CHANNEL (c, 3) rgb[p][c] = quick_exp2(rgb[p][c]);
}

#endif

// As a step on R'G'B' in floats. With LEVELS_PER_STOP it gives the brightest channel's light instead, as a
// byte on a logarithmic scale that has white at WHITE_LEVEL.
#ifdef OUT_CHANNELS
INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in, TONE_PARAMETERS) {
  const Tones tones = TONES;
  Floats rgb[3] = {in[0], in[1], in[2]};
#ifdef LEVELS_PER_STOP
  to_light(rgb, &tones);
  const Floats level = FMA(quick_log2(MAX(MAX(rgb[0], rgb[1]), rgb[2])), LEVELS_PER_STOP, WHITE_LEVEL + 0.5f);
  out[0] = CONVERT(OUT, CONVERT(int, CLAMP(level, SPLAT(float, 0), SPLAT(float, 255))));
#else
  to_sdr(&rgb, 1, &tones);
  FOR_EACH_CHANNEL (c, 3) out[c] = MIN(rgb[c], SPLAT(float, 1));
#endif
}
#endif
