INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in) {
  const VEC(SUM) alpha = CONVERT(SUM, in[OUT_CHANNELS]);
  const SUM white = OUT_MAX;
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) {
    out[c] = CONVERT(OUT, (CONVERT(SUM, in[c]) * alpha + (white - alpha) * white) / white);
  }
}
