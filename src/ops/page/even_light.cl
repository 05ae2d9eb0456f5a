// Multiplies a page by the gains that make its paper white, and then fades what is only paper to pure white.
// `guard` is 255 where a pixel must stay as it is, 0 where it must become white, and 128 where the ink
// decides: a pixel stays as far as it has `odds` of lying near ink, or as far as it is darker than `white`.

#define GAIN_BITS 11
// Each fades over 16 steps.
#define STEEPNESS 16

INLINE void STEP(VEC(uchar) * out, const VEC(uchar) * page, const VEC(ushort) * gains,
                 const VEC(uchar) * guard, const VEC(uchar) * odds, int least_odds, int white) {
  VEC(int) even[OUT_CHANNELS];
  VEC(int) darkest = 255;
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) {
    const VEC(int) product = CONVERT(int, page[c]) * CONVERT(int, gains[c]) + (1 << (GAIN_BITS - 1));
    even[c] = MIN(product >> GAIN_BITS, SPLAT(int, 255));
    darkest = MIN(darkest, even[c]);
  }
  const VEC(int) by_ink = MAX(CONVERT(int, odds[0]) - least_odds, white - darkest) * STEEPNESS;
  // All in 256ths.
  const VEC(int) most = MIN(2 * CONVERT(int, guard[0]), SPLAT(int, 256));
  const VEC(int) least = MAX(4 * (CONVERT(int, guard[0]) - 128), SPLAT(int, 0));
  const VEC(int) stays = CLAMP(by_ink, least, most);
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) out[c] = CONVERT(uchar, 255 - (((255 - even[c]) * stays + 128) >> 8));
}
