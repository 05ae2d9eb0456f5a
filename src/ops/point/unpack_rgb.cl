INLINE void STEP(VEC(uchar) * out, const VEC(int) * in) {
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) out[c] = CONVERT(uchar, in[0] >> (24 - 8 * c) & 255);
}
