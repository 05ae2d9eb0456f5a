// The finest level of a layer's pyramid, in planes of DIFFERENCE: how each colour differs from the mosaic,
// then 1 where the layer has a pixel, then 1 where it owns it. `corner` is the layer's in them.
KERNEL difference(INPUT(layer), int2 layer_size, int2 corner, INPUT(mosaic), INPUT(claims), uint owner,
                  int2 size, OUTPUT(planes)) {
  FOR_EACH_SPAN (x, y, size) {
    const int2 at = (int2)(x, y) - corner;
    VEC(PIXEL) own[CHANNELS];
    VEC(PIXEL) chosen[CHANNELS];
    load_mirrored(PASS(layer), layer_size, at.x, at.y, own);
    load_pixels(ROW(mosaic, y), x, size.x, chosen);

    const VEC(int) columns = at.x + LANE_NUMBERS;
    const VEC(int) present = at.y >= 0 && at.y < layer_size.y ? (columns >= 0) & (columns < layer_size.x) &
                                                                    CONVERT(int, own[CHANNELS - 1] > (PIXEL)0)
                                                              : SPLAT(int, 0);
    const VEC(int) owned = (LOAD_ALIGNED(uint, (global const uint*)ROW(claims, y) + x) & 0xffff) == owner;
#define PUT(plane, v) \
  STORE_ALIGNED(DIFFERENCE, (global DIFFERENCE*)PLANE_ROW(planes, plane, y) + x, CONVERT(DIFFERENCE, v))
    FOR_EACH_CHANNEL (c, CHANNELS - 1) {
      const VEC(float) gap = CONVERT(float, own[c]) - CONVERT(float, chosen[c]);
      // One NaN or infinity would spread over the whole canvas.
      PUT(c, present & (gap - gap == 0.0f) ? gap : SPLAT(float, 0));
    }
    PUT(CHANNELS - 1, present & 1);
    PUT(CHANNELS, owned & 1);
  }
}
