// Where the layer owns the mosaic, swaps its own coarse bands for the blended ones. Both are differences
// from the mosaic, at half size. The sink stores into the mosaic, as `target`.
KERNEL correct(INPUT(own), INPUT(blended), int2 half_size, INPUT(claims), uint owner, int2 size,
               SINK_PARAMETERS) {
  FOR_EACH_SPAN (x, y, size) {
    const VEC(int) owned = (LOAD_ALIGNED(uint, (global const uint*)ROW(claims, y) + x) & 0xffff) == owner;
    if (!ANY(owned)) continue;
    VEC(PIXEL) pixels[CHANNELS];
    load_pixels(ROW(target, y), x, size.x, pixels);
    FOR_EACH_PLANE (c, CHANNELS - 1) {
      const VEC(float) change =
          expanded(PASS(blended), half_size, c, x, y) - expanded(PASS(own), half_size, c, x, y);
      const VEC(float) value = CONVERT(float, pixels[c]) + (owned ? change : SPLAT(float, 0));
#ifdef PIXEL_MAX
      pixels[c] = CONVERT(PIXEL, CONVERT(int, CLAMP(value, SPLAT(float, 0), SPLAT(float, PIXEL_MAX)) + 0.5f));
#else
      pixels[c] = value;
#endif
    }
    emit(SINK_ARGUMENTS, x, y, pixels);
  }
}
