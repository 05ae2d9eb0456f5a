INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in, INPUT(table), PLACE, int table_channels) {
#if ONE_CHANNEL_TABLE && LANES == 16 && defined(__AVX512F__) && HAS_CPU_BUILTIN(__builtin_ia32_vpermi2vard512)
  // 256 bytes fit in four registers, and one instruction picks 16 words from two of those.
  if (sizeof(IN0) == 1 && sizeof(OUT) == 1) {
    int16 parts[4];
    UNROLL for (int i = 0; i < 4; ++i) parts[i] = LOAD(int, ROW(table, 0) + 64 * i);
    FOR_EACH_CHANNEL (c, OUT_CHANNELS) {
      const int16 column = CONVERT(int, in[IN0_CHANNELS == 1 ? 0 : c]);
      const int16 low = __builtin_ia32_vpermi2vard512(parts[0], column >> 2, parts[1]);
      const int16 high = __builtin_ia32_vpermi2vard512(parts[2], column >> 2, parts[3]);
      out[c] = CONVERT(OUT, (column < 128 ? low : high) >> 8 * (column & 3));
    }
    return;
  }
#endif
  FOR_EACH_CHANNEL (c, OUT_CHANNELS) {
    global const OUT* entries =
        (global const OUT*)ROW(table, 0) + (ONE_CHANNEL_TABLE ? 0 : first_channel + c);
    UNROLL for (int i = 0; i < LANES; ++i) {
      const int column = LANE(IN0, in[IN0_CHANNELS == 1 ? 0 : c], i);
      LANE(OUT, out[c], i) = entries[ONE_AT_A_TIME(column * (ONE_CHANNEL_TABLE ? 1 : table_channels))];
    }
  }
}
