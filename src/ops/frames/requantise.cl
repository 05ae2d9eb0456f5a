// From one depth and range to another. With DITHERED, a second input decides which way fractions go.
INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in,
#if DITHERED
                 const VEC(IN1) * pattern,
#endif
                 float scale, float offset, float highest) {
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) {
    VEC(float) value = FMA(CONVERT(float, in[c]), scale, offset);
#if DITHERED
    value += pattern[0];
#endif
#if OUT_IS_FLOAT
    out[c] = value;
#else
    // Adding 2^23 leaves the nearest integer in the low bits.
    out[c] = CONVERT(OUT, REINTERPRET(uint, CLAMP(value, SPLAT(float, 0), SPLAT(float, highest)) + 0x1p23f));
#endif
  }
}
