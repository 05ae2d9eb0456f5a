INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in, global const uchar* table) {
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) {
    UNROLL for (int i = 0; i < LANES; ++i) {
      const int column = LANE(IN0, in[IN0_CHANNELS == 1 ? 0 : c], i);
      LANE(OUT, out[c], i) = ((global const OUT*)table)[column * TABLE_CHANNELS + c % TABLE_CHANNELS];
    }
  }
}
