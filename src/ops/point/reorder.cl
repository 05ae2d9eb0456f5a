INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in) {
  const int order[] = {ORDER};
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) out[c] = in[order[c]];
}
