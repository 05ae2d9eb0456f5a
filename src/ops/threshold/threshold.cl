// One comparison serves both polarities: `flips` inverts the channels whose bright side is ink.
INLINE void STEP(VEC(uchar) * out, const VEC(uchar) * in, uchar4 flips, uchar4 limits) {
#if !SCHEDULE_CPU && LANES == 16
  // A GPU has no vectors of bytes, so it compares four in a word: by the borrow out of each one's top bit.
  const uint tops = 0x80808080;
  uint4 ink = 0;
  FOR_EACH_CHANNEL (c, IN0_CHANNELS) {
    const uint4 values = to_words_uchar(in[c]) ^ LANE(uchar, flips, c) * 0x01010101u;
    const uint limit = LANE(uchar, limits, c) * 0x01010101u;
    ink |= (~values & limit) | ((~values | limit) & ~((values | tops) - (limit & ~tops)));
  }
  ink = (ink & tops) >> 7;
  out[0] = from_words_uchar((const uint*)&ink);
#else
  out[0] = 0;
  FOR_EACH_CHANNEL (c, IN0_CHANNELS) {
    out[0] |= (in[c] ^ LANE(uchar, flips, c)) < LANE(uchar, limits, c) ? SPLAT(uchar, 1) : SPLAT(uchar, 0);
  }
#endif
}
