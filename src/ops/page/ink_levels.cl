// What the three kernels that find ink on a flattened page share.

// All are darknesses, from the paper down, or their gradients. kernel_levels() in ink.cpp gives them.
typedef struct {
  float paper, level, faintest, noise, certain, crisp, steepness;
} Levels;

INLINE Levels levels_from(float8 given) {
  const Levels levels = {given.s0, given.s1, given.s2, given.s3, given.s4, given.s5, given.s6};
  return levels;
}

INLINE float16 squared_gradient(INPUT(image), int2 size, int x, int y) {
  const Neighbours smooth = weigh_rows(PASS(image), size, x, y, 1, 2, 1);
  const Neighbours change = weigh_rows(PASS(image), size, x, y, -1, 0, 1);
  const float16 across = CONVERT(float, smooth.right - smooth.left);
  const float16 down = CONVERT(float, change.left + change.middle + change.middle + change.right);
  return x + LANE_NUMBERS < size.x ? (across * across + down * down) * (1.0f / 64) : 0;
}

// 1 for each pixel of the span that is darker than `palest`.
INLINE uchar16 darker_than(uchar16 pixels, uchar palest) {
  return as_uchar16(pixels < palest) & (uchar)1;
}

// As pack_bits() has them: the span's pixels that lie in the image.
INLINE uint pixels_inside(int x, int width) {
  return 0xffff0000u >> MIN(width - x, LANES) & 0xffff;
}
