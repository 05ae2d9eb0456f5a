// Reads an interleaved image of CHANNELS x PIXEL anywhere on a canvas, through load_pixels().

// Mirrored with the edge repeated (cba|abc), as often as it takes.
INLINE int mirror(int i, int n) {
  if (i >= 0 && i < n) return i;
  i = (i < 0 ? -1 - i : i) % (2 * n);
  return i < n ? i : 2 * n - 1 - i;
}

// Outside the image, its mirror image.
INLINE void load_mirrored(INPUT(image), int2 size, int x, int y, VEC(PIXEL) * pixels) {
  global const uchar* row = ROW(image, mirror(y, size.y));
  if (x >= 0 && x + LANES <= size.x) {
    load_pixels(row, x, size.x, pixels);
    return;
  }
  PIXEL gathered[CHANNELS][LANES];
  UNROLL_ON_GPU for (int i = 0; i < LANES; ++i) {
    global const PIXEL* pixel = (global const PIXEL*)row + mirror(x + i, size.x) * CHANNELS;
    FOR_EACH_CHANNEL (c, CHANNELS) gathered[c][i] = pixel[c];
  }
  FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = JOIN(vload, LANES)(0, gathered[c]);
}
