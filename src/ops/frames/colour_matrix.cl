// Up to three rows of a matrix, on three channels.
INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in, float4 first, float4 second, float4 third) {
  const float4 rows[3] = {first, second, third};
  FOR_EACH_CHANNEL (c, OUT_CHANNELS)
    out[c] = FMA(in[2], rows[c].s2, FMA(in[1], rows[c].s1, in[0] * rows[c].s0));
}
