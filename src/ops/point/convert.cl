// WORK is the float type that scales and rounds; SCALED and ROUND_AWAY are 0 or 1.
INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in
#if SCALED
                 ,
                 WORK scale, WORK offset
#endif
) {
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) {
#if !SCALED && OUT_IS_FLOAT
    out[c] = CONVERT(OUT, in[c]);
#elif !SCALED && !IN0_IS_FLOAT
    const VEC(int) value = CONVERT(int, in[c]);
    out[c] = CONVERT(OUT, CLAMP(value, SPLAT(int, OUT_MIN), SPLAT(int, OUT_MAX)));
#else
    VEC(WORK) value = CONVERT(WORK, in[c]);
#if SCALED
    value = value * scale + offset;
#endif
#if OUT_IS_FLOAT
    out[c] = CONVERT(OUT, value);
#elif OUT_MAX > 65535
    out[c] = JOIN(JOIN(convert_, VEC(int)),
                  _sat)(value == value ? (ROUND_AWAY ? round(value) : rint(value)) : SPLAT(WORK, 0));
#else
    value = value == value ? value : SPLAT(WORK, 0);
    value = CLAMP(value, SPLAT(WORK, OUT_MIN), SPLAT(WORK, OUT_MAX));
#if ROUND_AWAY
    // Doubling is exact, where adding a half is not.
    out[c] = CONVERT(OUT, CONVERT(int, value + value) - CONVERT(int, value));
#else
    // A sum this large has no fraction left, so the addition itself rounds to even.
    const WORK large = sizeof(WORK) == 4 ? 0x1.8p23f : 0x1.8p52f;
    out[c] = CONVERT(OUT, CONVERT(int, (value + large) - large));
#endif
#endif
#endif
  }
}
