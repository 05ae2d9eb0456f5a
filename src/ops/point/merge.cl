INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * first, const VEC(IN1) * second) {
  FOR_EACH_CHANNEL (c, IN0_CHANNELS) out[c] = first[c];
  FOR_EACH_CHANNEL (c, IN1_CHANNELS) out[IN0_CHANNELS + c] = second[c];
}
