// Marks the pixels that are steeper than both their neighbours along the gradient: in `weak` if their slope
// passes `limits.s0`, and in `strong` if it passes `limits.s1`. Ties go as in OpenCV. `slopes` is
// canny_slopes.cl's.

enum { ACROSS, DOWN, FALLING, RISING };

KERNEL canny_ridges(INPUT(slopes), int2 size, int2 limits, OUTPUT(weak), OUTPUT(strong)) {
  FOR_EACH_SPAN (x, y, size) {
#define SLOPES(across, down) \
  LOAD_NEAR(SLOPE, (global const SLOPE*)ROW(slopes, y + 1 + (down)) + LANES + x + (across))
#define LENGTHS(across, down) (SLOPES(across, down) & (SLOPE)~3)
    const VEC(SLOPE) length = LENGTHS(0, 0);
    const VEC(SLOPE) direction = SLOPES(0, 0) & (SLOPE)3;
    VEC(SLOPE) ridge = length > (SLOPE)limits.s0;
    ridge &= ((direction == (SLOPE)ACROSS) & (length > LENGTHS(-1, 0)) & (length >= LENGTHS(1, 0))) |
             ((direction == (SLOPE)DOWN) & (length > LENGTHS(0, -1)) & (length >= LENGTHS(0, 1))) |
             ((direction == (SLOPE)FALLING) & (length > LENGTHS(-1, -1)) & (length > LENGTHS(1, 1))) |
             ((direction == (SLOPE)RISING) & (length > LENGTHS(1, -1)) & (length > LENGTHS(-1, 1)));
    store_bits(ROW(weak, y), x, size.x, CONVERT(uchar, -ridge));
    store_bits(ROW(strong, y), x, size.x, CONVERT(uchar, -(ridge & (length > (SLOPE)limits.s1))));
  }
}
