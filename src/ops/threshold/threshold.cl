// One comparison serves both polarities: `flips` inverts the channels whose bright side is ink.
INLINE void STEP(VEC(uchar) * out, const VEC(uchar) * in, uchar4 flips, uchar4 limits) {
  out[0] = 0;
  FOR_EACH_CHANNEL (c, IN0_CHANNELS) {
    out[0] |= (in[c] ^ LANE(uchar, flips, c)) < LANE(uchar, limits, c) ? SPLAT(uchar, 1) : SPLAT(uchar, 0);
  }
}
