// COMBINE is one of weighing.cl. A second input with one channel serves all of the first's.
INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * first, const VEC(IN1) * second) {
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) out[c] = COMBINE(first[c], second[IN1_CHANNELS == 1 ? 0 : c]);
}
