// Each channel of the result is one of an input's. PARAMETERS declares the inputs, and PICKS lists the
// channels.
INLINE void STEP(VEC(OUT) * out PARAMETERS) {
  const VEC(OUT) picked[] = {PICKS};
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) out[c] = picked[c];
}
