// Compares two pictures of features in square tiles, each one span wide, that start at pixel (1, 1). Each
// tile gets eight sums, as TileMatch in registration.cpp lists them. They are exact, on every device.

INLINE VEC(int) features_at(INPUT(picture), int x, int y) {
  return CONVERT(int, LOAD(uchar, ROW(picture, y) + x)) - 128;
}

INLINE int sum_of_lanes(int16 lanes) {
  const int8 eight = lanes.lo + lanes.hi;
  const int4 four = eight.lo + eight.hi;
  return four.x + four.y + four.z + four.w;
}

KERNEL match_tiles(INPUT(fixed), INPUT(moved), int2 size, global int* sums) {
  FOR_EACH_SPAN (left, row, size) {
    const int x = left + 1;
    VEC(int) sum[8];
    UNROLL for (int i = 0; i < 8; ++i) sum[i] = 0;
    for (int y = row * LANES + 1; y <= (row + 1) * LANES; ++y) {
      const VEC(int) a = features_at(PASS(fixed), x, y);
      const VEC(int) b = features_at(PASS(moved), x, y);
      const VEC(int) a_x = features_at(PASS(fixed), x + 1, y) - features_at(PASS(fixed), x - 1, y);
      const VEC(int) a_y = features_at(PASS(fixed), x, y + 1) - features_at(PASS(fixed), x, y - 1);
      const VEC(int) b_x = features_at(PASS(moved), x + 1, y) - features_at(PASS(moved), x - 1, y);
      const VEC(int) b_y = features_at(PASS(moved), x, y + 1) - features_at(PASS(moved), x, y - 1);
      sum[0] += (a_x + b_x) * (a_x + b_x);
      sum[1] += (a_x + b_x) * (a_y + b_y);
      sum[2] += (a_y + b_y) * (a_y + b_y);
      // Unlike the plain difference times the slope, these are 0 for pictures that differ only in contrast.
      sum[3] += a * b_x - b * a_x;
      sum[4] += a * b_y - b * a_y;
      sum[5] += a * a;
      sum[6] += a * b;
      sum[7] += b * b;
    }
    UNROLL for (int i = 0; i < 8; ++i) sums[(row * size.x + left) / LANES * 8 + i] = sum_of_lanes(sum[i]);
  }
}
