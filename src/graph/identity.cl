INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in) {
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) out[c] = in[c];
}
