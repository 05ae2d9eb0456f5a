// Pixel (x, y) comes from `origin + x * across + y * down`, with 32 bits of fraction. That is exact at every
// 16th column and has 16 bits between them, whatever the span.

INLINE float sample_at(INPUT(image), int2 size, int x, int y, int channel, float outside) {
  if (x < 0 || x >= size.x || y < 0 || y >= size.y) return outside;
  return ((global const SAMPLE*)ROW(image, y))[x * CHANNELS + channel];
}

// Weights are in 128ths, so the sums for u8 are exact and their order is free.
INLINE SAMPLE interpolate(INPUT(image), int2 size, int2 at, int channel, float outside) {
  const int2 corner = at >> 7;
  const float2 far = convert_float2(at & 127) * (1.0f / 128);
#define TAP(right, down) sample_at(PASS(image), size, corner.x + right, corner.y + down, channel, outside)
  const float sum = (TAP(0, 0) * (1 - far.x) + TAP(1, 0) * far.x) * (1 - far.y) +
                    (TAP(0, 1) * (1 - far.x) + TAP(1, 1) * far.x) * far.y;
  return (SAMPLE)(sum + ROUNDING);
}

#if BY_SHIFTS
INLINE ushort16 tent(short16 distance) {
  return as_ushort16(MAX((short)128 - MAX(distance, -distance), (short16)0));
}

// At a small angle a span comes from a few rows, each nearly unshifted, and a CPU weighs those faster than it
// gathers pixels. False where that does not hold.
INLINE bool weigh_shifted_rows(INPUT(image), int2 size, int16 xs, int16 ys, uchar16* result) {
  const int16 shifts = xs - 128 * LANE_NUMBERS;
  const int left = MIN(shifts.s0, shifts.sf) >> 7;
  const int top = MIN(ys.s0, ys.sf) >> 7;
  const int columns = (MAX(shifts.s0, shifts.sf) >> 7) + 2 - left;
  const int rows = (MAX(ys.s0, ys.sf) >> 7) + 2 - top;
  if (columns > 3 || left < 0 || left + 2 + LANES > size.x || top < 0 || top + rows > size.y) return false;
  const short16 x = CONVERT(short, shifts - 128 * left);
  const short16 y = CONVERT(short, ys - 128 * top);
  ushort16 upper = 0;
  ushort16 lower = 0;
  for (int i = 0; i < rows; ++i) {
    global const uchar* from = ROW(image, top + i) + left;
    ushort16 level = 0;
    UNROLL for (int k = 0; k < 3; ++k) level +=
        CONVERT(ushort, LOAD(uchar, from + k)) * tent(x - (short)(128 * k));
    upper = y >> 7 == (short)i ? level : upper;
    lower = y >> 7 == (short)(i - 1) ? level : lower;
  }
  const int16 sum = CONVERT(int, upper) * 128 + CONVERT(int, as_short16(lower - upper)) * (ys & 127);
  *result = CONVERT(uchar, (sum + 8192) >> 14);
  return true;
}
#endif

KERNEL rotate_image(INPUT(image), int2 size, long2 origin, long2 across, long2 down, float4 outside,
                    int2 target_size, SINK_PARAMETERS) {
  const int2 step = convert_int2(across >> 16);
  FOR_EACH_SPAN (x, y, target_size) {
    const long start_x = (origin.x + (x & ~15) * across.x + y * down.x) >> 16;
    const long start_y = (origin.y + (x & ~15) * across.y + y * down.y) >> 16;
    const VEC(int) lanes = (x & 15) + LANE_NUMBERS;
    const VEC(int) xs = (int)(start_x >> 9) + (((int)(start_x & 511) + lanes * step.x) >> 9);
    const VEC(int) ys = (int)(start_y >> 9) + (((int)(start_y & 511) + lanes * step.y) >> 9);
    VEC(SAMPLE) pixels[CHANNELS];
#if BY_SHIFTS
    if (!weigh_shifted_rows(PASS(image), size, xs, ys, pixels))
#endif
    {
      UNROLL_ON_GPU for (int i = 0; i < LANES; ++i) {
        const int2 at = (int2)(LANE(int, xs, i), LANE(int, ys, i));
        FOR_EACH_CHANNEL (c, CHANNELS)
          LANE(SAMPLE, pixels[c], i) = interpolate(PASS(image), size, at, c, LANE(float, outside, c));
      }
    }
    emit(SINK_ARGUMENTS, x, y, pixels);
  }
}
