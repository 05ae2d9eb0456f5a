// Bayer's 16x16 thresholds, between -1/2 and 1/2.
INLINE void STEP(VEC(float) * out, PLACE) {
  const VEC(int) mixed = (x + LANE_NUMBERS) ^ y;
  VEC(int) rank = 0;
  UNROLL for (int bit = 0; bit < 4; ++bit) rank = rank << 2 | (mixed >> bit & 1) << 1 | (y >> bit & 1);
  out[0] = (CONVERT(float, rank) - 127.5f) * 0x1p-8f;
}
