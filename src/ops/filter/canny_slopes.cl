// For each pixel, the length of Sobel's gradient in its steepest channel, with its direction in the two
// lowest bits. `image` is planes, padded by one pixel. `slopes` has a frame of zeros, a span wide and a row
// high.
//
// The L1 length of u8 is worked out in shorts. Any other is a float, whose bits have the same order. From u8
// it is a whole number below 2^22, so its lowest bits are free.

enum { ACROSS, DOWN, FALLING, RISING };

#if IN_SHORTS
#define WORK short
#define SLOPE short
#define MAGNITUDE(v) MAX(v, -(v))
#else
#define WORK float
#define SLOPE int
#define MAGNITUDE(v) fabs(v)
#endif

INLINE VEC(SLOPE) slope_of(VEC(WORK) dx, VEC(WORK) dy, VEC(WORK) length) {
  // 13573 / 32768 is the tangent of 22.5 degrees, as OpenCV has it. That of 67.5 degrees is 2 more.
  const VEC(WORK) run = MAGNITUDE(dx);
  const VEC(WORK) rise = MAGNITUDE(dy);
#if IN_SHORTS
  const VEC(WORK) flat = CONVERT(short, (CONVERT(int, run) * (2 * 13573)) >> 16);
  const VEC(SLOPE) bits = length << (short)2;
#else
  const VEC(WORK) flat = run * (13573.0f / 32768);
  const VEC(SLOPE) bits = REINTERPRET(int, length) & ~3;
#endif
  VEC(SLOPE) direction = (dx < (WORK)0) != (dy < (WORK)0) ? SPLAT(SLOPE, RISING) : SPLAT(SLOPE, FALLING);
  direction = rise - run - run > flat ? SPLAT(SLOPE, DOWN) : direction;
  return bits | (rise <= flat ? SPLAT(SLOPE, ACROSS) : direction);
}

KERNEL canny_slopes(INPUT(image), int2 size, int channels, int squared, int2 framed, OUTPUT(slopes)) {
  FOR_EACH_SPAN (column, row, framed) {
    const int x = column - LANES;
    const int y = row - 1;
    VEC(SLOPE) slope = 0;
    if (x >= 0 && x < size.x && y >= 0 && y < size.y) {
      VEC(WORK) best_dx = 0, best_dy = 0, longest = 0;
      _Pragma("nounroll") for (int c = 0; c < channels; ++c) {
        VEC(WORK) near[3][3];
        UNROLL for (int j = 0; j < 3; ++j) {
          global const SAMPLE* from = (global const SAMPLE*)PLANE_ROW(image, c, y + j) + x;
          near[j][0] = CONVERT(WORK, LOAD_ALIGNED(SAMPLE, from));
          UNROLL for (int i = 1; i < 3; ++i) near[j][i] = CONVERT(WORK, LOAD_NEAR(SAMPLE, from + i));
        }
        const VEC(WORK) falling = near[2][2] - near[0][0];
        const VEC(WORK) rising = near[0][2] - near[2][0];
        const VEC(WORK) dx = falling + rising + (near[1][2] - near[1][0]) * (WORK)2;
        const VEC(WORK) dy = falling - rising + (near[2][1] - near[0][1]) * (WORK)2;
        const VEC(WORK) length = !IN_SHORTS && squared ? dx * dx + dy * dy : MAGNITUDE(dx) + MAGNITUDE(dy);
        best_dx = length > longest ? dx : best_dx;
        best_dy = length > longest ? dy : best_dy;
        longest = length > longest ? length : longest;
      }
      slope = slope_of(best_dx, best_dy, longest);
      if (x + LANES > size.x) slope &= CONVERT(SLOPE, LANE_NUMBERS < size.x - x);
    }
    STORE_ALIGNED(SLOPE, (global SLOPE*)ROW(slopes, row) + column, slope);
  }
}
