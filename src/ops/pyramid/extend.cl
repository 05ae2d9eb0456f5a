// The finest level of an image's pyramids: its planes, mirrored out to `size`, and its mask as weights,
// with zeros around. `corner` is where the image starts in them.

INLINE VEC(uchar) load_mask_or_zero(INPUT(mask), int2 size, int x, int y) {
  VEC(uchar) values[1] = {SPLAT(uchar, 0)};
  if (y < 0 || y >= size.y || x <= -LANES || x >= size.x) return values[0];
  if (x >= 0 && x + LANES <= size.x) {
    load_mask(ROW(mask, y), x, size.x, values);
    return values[0];
  }
  uchar gathered[LANES];
  UNROLL_ON_GPU for (int i = 0; i < LANES; ++i) gathered[i] =
      x + i >= 0 && x + i < size.x ? ROW(mask, y)[x + i] : 0;
  return JOIN(vload, LANES)(0, gathered);
}

KERNEL extend(INPUT(image), INPUT(mask), int2 image_size, int2 corner, int2 size, OUTPUT(planes),
              OUTPUT(weights)) {
  FOR_EACH_SPAN (x, y, size) {
    VEC(PIXEL) pixels[CHANNELS];
    load_mirrored(PASS(image), image_size, x - corner.x, y - corner.y, pixels);
    VEC(WEIGHT)
    weight = CONVERT(WEIGHT, load_mask_or_zero(PASS(mask), image_size, x - corner.x, y - corner.y));
#if WEIGHT_IS_FLOAT
    weight *= 0x1.010102p-8f;  // 1/255
#else
    weight = weight > (short)0 ? weight + (short)1 : weight;
#endif
    FOR_EACH_CHANNEL (c, CHANNELS)
      STORE_ALIGNED(PIXEL, (global PIXEL*)PLANE_ROW(planes, c, y) + x, pixels[c]);
    STORE_ALIGNED(WEIGHT, (global WEIGHT*)ROW(weights, y) + x, weight);
  }
}
