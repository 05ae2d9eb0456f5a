// Each pixel by the curves of the four tiles around it, blended by its place. `density` is tiles for each
// pixel.

KERNEL clahe_blend(INPUT(image), int2 size, int tiles, float2 density, global const SAMPLE* restrict curves,
                   OUTPUT(target)) {
  const int bits = 8 * sizeof(SAMPLE);
  FOR_EACH_SPAN (x, y, size) {
    const float row = (float)y * density.y - 0.5f;
    const int above = row < 0 ? -1 : (int)row;
    const float down = row - (float)above;
    const VEC(float) column =
        CONVERT(float, MIN(x + LANE_NUMBERS, SPLAT(int, size.x - 1))) * density.x - 0.5f;
    const VEC(float) left = floor(column);
    const VEC(float) across = column - left;

    VEC(SAMPLE) samples[1];
    load_pixels(ROW(image, y), x, size.x, samples);
    const VEC(int) places = CONVERT(int, samples[0]) * (tiles + 2) + CONVERT(int, left) + 1;
    VEC(float) levels[2];
    UNROLL for (int side = 0; side < 2; ++side) {
      global const SAMPLE* curve = curves + (size_t)CLAMP(above + side, 0, tiles - 1) * VALUES * (tiles + 2);
      VEC(PAIR) pairs;
      UNROLL for (int i = 0; i < LANES; ++i) {
        global const SAMPLE* pair = curve + ONE_AT_A_TIME((uint)LANE(int, places, i));
        LANE(PAIR, pairs, i) = pair[0] | (PAIR)pair[1] << bits;
      }
      const VEC(uint) both = CONVERT(uint, pairs);
      levels[side] = CONVERT(float, REINTERPRET(int, both&(VALUES - 1))) * (1.0f - across) +
                     CONVERT(float, REINTERPRET(int, both >> bits)) * across;
    }
    const VEC(float) level = levels[0] * (1.0f - down) + levels[1] * down;
    // A sum this large has no fraction left, and its low bits are the nearest whole number.
    STORE_ALIGNED(SAMPLE, (global SAMPLE*)ROW(target, y) + x,
                  CONVERT(SAMPLE, REINTERPRET(int, level + 0x1.8p23f)));
  }
}
