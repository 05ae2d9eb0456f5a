// Any function of one sample from each operand. PARAMETERS declares the operands, OPERANDS names their
// samples of channel `channel` as vectors of WORK, and VALUE is a vector of WORK made from those.
INLINE void STEP(VEC(OUT) * out PARAMETERS) {
  FOR_EACH_CHANNEL (channel, OUT_CHANNELS) {
    OPERANDS
    VEC(WORK) value = VALUE;
#if OUT_IS_FLOAT || VALUE_FITS
    out[channel] = CONVERT(OUT, value);
#elif !WORK_IS_FLOAT
    out[channel] = CONVERT(OUT, CLAMP(value, SPLAT(WORK, OUT_MIN), SPLAT(WORK, OUT_MAX)));
#else
    value = value == value ? value : SPLAT(WORK, 0);
#if OUT_MAX > 65535
    out[channel] = JOIN(JOIN(convert_, VEC(int)), _sat)(ROUND_AWAY ? round(value) : rint(value));
#else
    value = CLAMP(value, SPLAT(WORK, OUT_MIN), SPLAT(WORK, OUT_MAX));
#if ROUND_AWAY
    // Doubling is exact, where adding a half is not.
    out[channel] = CONVERT(OUT, CONVERT(int, value + value) - CONVERT(int, value));
#else
    // A sum this large has no fraction left, so the addition itself rounds to even.
    const WORK large = sizeof(WORK) == 4 ? 0x1.8p23f : 0x1.8p52f;
    out[channel] = CONVERT(OUT, CONVERT(int, (value + large) - large));
#endif
#endif
#endif
  }
}
