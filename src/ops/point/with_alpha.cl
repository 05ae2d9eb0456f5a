INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in) {
  FOR_EACH_CHANNEL (c, IN0_CHANNELS) out[c] = in[c];
  out[IN0_CHANNELS] = SPLAT(OUT, OUT_MAX);
}
