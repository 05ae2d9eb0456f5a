// Puts an image at `corner` of the target, and fills the rest by a border rule. Widths and x count bytes, so
// one program serves every type. A constant border comes from `ground`, whose rows repeat after `period`
// bytes.

// As pixkiln::Border.
enum { CONSTANT, REPLICATE, MIRROR, REFLECT, WRAP };

// The pixel that stands for `i` in a row or column of `n`.
INLINE int index_inside(int i, int n, int border) {
  if (border == REPLICATE) return CLAMP(i, 0, n - 1);
  const int period = border == WRAP ? n : border == REFLECT ? 2 * n : MAX(2 * n - 2, 1);
  // A division is slow, and only a border that is wider than the image needs one.
  if (i < -period || i >= period) i %= period;
  if (i < 0) i += period;
  return i < n ? i : period - (border == REFLECT ? 1 : 0) - i;
}

// LOAD_NEAR may read so much more.
#define OVERRUN (SCHEDULE_CPU ? 0 : 4)

INLINE void copy_pair(global const uchar* from, global uchar* to) {
  const VEC(uchar) first = LOAD(uchar, from);
  const VEC(uchar) second = LOAD(uchar, from + LANES);
  STORE(uchar, to, first);
  STORE(uchar, to + LANES, second);
}

KERNEL place_image(INPUT(image), int2 image_size, int pixel_bytes, int2 corner, int border, INPUT(ground),
                   int period, int2 size, OUTPUT(target)) {
  const int row_bytes = image_size.x * pixel_bytes;
  FOR_EACH_SPAN (x, y, size) {
    int image_y = y - corner.y;
    const bool beyond = image_y < 0 || image_y >= image_size.y;
    if (beyond) image_y = border == CONSTANT ? 0 : index_inside(image_y, image_size.y, border);
    const bool only_ground = beyond && border == CONSTANT;
    global const uchar* row = ROW(image, image_y);
    global uchar* to = ROW(target, y);
#if SCHEDULE_CPU
    // The middle of a row is a plain copy.
    const int last = MIN(row_bytes + corner.x, size.x) - 2 * LANES;
    if (!only_ground && x >= corner.x) {
      for (; x < last; x += 2 * LANES) copy_pair(row + x - corner.x, to + x);
    }
#endif
    const int first = x - corner.x;
    if (!only_ground && first >= 0 && first + LANES + OVERRUN <= row_bytes) {
      STORE_ALIGNED(uchar, to + x, LOAD_NEAR(uchar, row + first));
      continue;
    }
    if (border == CONSTANT) {
      STORE_ALIGNED(uchar, to + x, LOAD_NEAR(uchar, ROW(ground, y) + (uint)x % (uint)period));
      if (only_ground || first <= -LANES || first >= row_bytes) continue;
    }
    const int count = MIN(LANES, size.x - x);
    for (int i = 0; i < count; ++i) {
      int at = first + i;
      if (at < 0 || at >= row_bytes) {
        if (border == CONSTANT) continue;
        const int pixel = (at < 0 ? at - pixel_bytes + 1 : at) / pixel_bytes;
        at += (index_inside(pixel, image_size.x, border) - pixel) * pixel_bytes;
      }
      to[x + i] = row[at];
    }
  }
}
