INLINE void STEP(VEC(int) * out, const VEC(uchar) * in) {
  VEC(uint) word = 0;
  FOR_EACH_CHANNEL (c, IN0_CHANNELS) word |= CONVERT(uint, in[c]) << (24 - 8 * c);
  out[0] = REINTERPRET(int, word);
}
