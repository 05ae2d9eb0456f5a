INLINE void STEP(VEC(uchar) * out, const VEC(ushort) * in) {
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) out[c] = CONVERT(uchar, in[c] >> 8);
}
