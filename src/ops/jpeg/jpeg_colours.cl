// From the planes of a JPEG to RGB, as libjpeg does it. A sample of chroma covers ACROSS by DOWN pixels.
// Along an axis where that is 2, a pixel takes 3/4 of its own sample and 1/4 of the nearest other.

// The rounding alternates, so that it leans neither way.
INLINE int chroma_rounding(int x, int y) {
  if (ACROSS == 2 && DOWN == 2) return x % 2 == 0 ? 8 : 7;
  return (ACROSS == 2 ? x : y) % 2 == 0 ? 4 : 8;
}

INLINE VEC(int) chroma_of(INPUT(plane), int2 size, int x, int y) {
  const int last_x = (size.x - 1) / ACROSS;
  const int other_y = DOWN == 2 ? CLAMP(y / 2 + (y % 2 == 0 ? -1 : 1), 0, (size.y - 1) / 2) : y;
  int columns[LANES / ACROSS + 2];
  UNROLL for (int i = 0; i < LANES / ACROSS + 2; ++i) {
    const int column = CLAMP(x / ACROSS + i - 1, 0, last_x);
    columns[i] = 3 * ROW(plane, y / DOWN)[column] + ROW(plane, other_y)[column];
  }
  VEC(int) chroma;
  UNROLL for (int i = 0; i < LANES; ++i) {
    const int own = columns[i / ACROSS + 1];
    const int other = ACROSS == 2 ? columns[i / 2 + i % 2 * 2] : own;
    LANE(int, chroma, i) = (3 * own + other + chroma_rounding(i, y)) >> 4;
  }
  return chroma - 128;
}

INLINE VEC(uchar) add_to_luma(VEC(int) luma, VEC(int) fixed_point) {
  return CONVERT(uchar, CLAMP(luma + ((fixed_point + 32768) >> 16), SPLAT(int, 0), SPLAT(int, 255)));
}

KERNEL jpeg_colours(INPUT(lumas), INPUT(blues), INPUT(reds), int2 size, SINK_PARAMETERS) {
  FOR_EACH_SPAN (x, y, size) {
    const VEC(int) luma = CONVERT(int, LOAD_ALIGNED(uchar, ROW(lumas, y) + x));
    const VEC(int) blue = chroma_of(PASS(blues), size, x, y);
    const VEC(int) red = chroma_of(PASS(reds), size, x, y);
    // JFIF's 1.402, 0.34414, 0.71414 and 1.772, with 16 bits after the point.
    VEC(uchar) rgb[3];
    rgb[0] = add_to_luma(luma, red * 91881);
    rgb[1] = add_to_luma(luma, blue * -22554 - red * 46802);
    rgb[2] = add_to_luma(luma, blue * 116130);
    emit(SINK_ARGUMENTS, x, y, rgb);
  }
}
