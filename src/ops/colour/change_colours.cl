// Makes each pixel anew from its first three channels, by a matrix or else by the function CONVERSION. A gain
// and an offset for each channel take the samples to that function's scale, and its results back.
#ifdef CONVERSION
INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in, float4 in_gains, float4 in_offsets, float4 out_gains,
                 float4 out_offsets) {
#else
INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in, float4 first_row, float4 second_row, float4 third_row) {
#endif
  VEC(float) v[3];
  FOR_EACH_CHANNEL (c, 3) v[c] = IN0_IS_FLOAT ? CONVERT(float, in[c]) : CONVERT(float, CONVERT(int, in[c]));
#ifdef CONVERSION
  FOR_EACH_CHANNEL (c, 3) v[c] = FMA(v[c], LANE(float, in_gains, c), LANE(float, in_offsets, c));
  CONVERSION(v, OUT_IS_FLOAT ? 0 : -0.5f / out_gains.s0, OUT_MAX == 255);
#endif
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) {
#ifdef CONVERSION
    VEC(float) value = FMA(v[c], LANE(float, out_gains, c), LANE(float, out_offsets, c));
#else
    const float4 row = c == 0 ? first_row : c == 1 ? second_row : third_row;
    VEC(float) value = FMA(v[0], row.s0, FMA(v[1], row.s1, FMA(v[2], row.s2, row.s3)));
#endif
#if OUT_IS_FLOAT
    out[c] = value;
#elif OUT_MAX == 255
    out[c] = nearest_bytes(value);
#else
  value = CLAMP(value, SPLAT(float, 0), SPLAT(float, OUT_MAX));
  // A sum this large has no fraction left, and its low bits are the nearest whole number.
  out[c] = CONVERT(OUT, REINTERPRET(int, value + 0x1.8p23f));
#endif
  }
}
