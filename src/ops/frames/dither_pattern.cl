// Bayer's 16x16 thresholds, between -1/2 and 1/2.
KERNEL dither_pattern(int2 size, SINK_PARAMETERS) {
  FOR_EACH_SPAN (x, y, size) {
    const VEC(int) mixed = (x + LANE_NUMBERS) ^ y;
    VEC(int) rank = 0;
    UNROLL for (int bit = 0; bit < 4; ++bit) rank = rank << 2 | (mixed >> bit & 1) << 1 | (y >> bit & 1);
    const VEC(float) threshold = (CONVERT(float, rank) - 127.5f) * 0x1p-8f;
    emit(SINK_ARGUMENTS, x, y, &threshold);
  }
}
