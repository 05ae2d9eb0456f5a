INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in, INPUT(table), PLACE, int table_channels) {
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) {
    global const OUT* entries =
        (global const OUT*)ROW(table, 0) + (ONE_CHANNEL_TABLE ? 0 : first_channel + c);
    UNROLL for (int i = 0; i < LANES; ++i) {
      const int column = LANE(IN0, in[IN0_CHANNELS == 1 ? 0 : c], i);
      LANE(OUT, out[c], i) = entries[ONE_AT_A_TIME(column * (ONE_CHANNEL_TABLE ? 1 : table_channels))];
    }
  }
}
