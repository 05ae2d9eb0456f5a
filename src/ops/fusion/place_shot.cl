// Takes rows of a shot apart into planes, in which they start at the column `left`. If the shot `is_moved`,
// `motion` is the factor and shift that were used, and what came from outside the shot becomes a gap.

#define COLOURS (CHANNELS < 3 ? 1 : 3)

KERNEL place_shot(INPUT(rows), int left, int2 size, int has_gaps, int is_moved, float4 motion,
                  OUTPUT(planes)) {
  FOR_EACH_SPAN (x, y, size) {
    VEC(PIXEL) pixel[CHANNELS];
    if (x >= left) {
      load_pixels(ROW(rows, y), x - left, size.x - left, pixel);
    } else {
      PIXEL samples[CHANNELS * LANES];
      UNROLL_ON_GPU for (int i = 0; i < CHANNELS * LANES; ++i) {
        samples[i] = ((global const PIXEL*)ROW(rows, y))[MAX(x + i % LANES - left, 0) * CHANNELS + i / LANES];
      }
      FOR_EACH_CHANNEL (c, CHANNELS) pixel[c] = JOIN(vload, LANES)(c, samples);
    }
    if (has_gaps) {
      const VEC(int) columns = x + LANE_NUMBERS;
      VEC(int) present = (columns >= left) & (columns < size.x);
      if (is_moved) {
        const VEC(float) across = CONVERT(float, columns) * motion.x + (motion.z - y * motion.y);
        const VEC(float) down = CONVERT(float, columns) * motion.y + (motion.w + y * motion.x);
        present &= (across >= -0.5f) & (across <= size.x - 0.5f) & (down >= -0.5f) & (down <= size.y - 0.5f);
      }
      VEC(PIXEL) alpha = CHANNELS > COLOURS ? pixel[CHANNELS - 1] : SPLAT(PIXEL, OPAQUE);
#if PIXEL_IS_FLOAT
      // An infinity or NaN would spread through the pyramid over the whole result.
      FOR_EACH_CHANNEL (c, CHANNELS) present &= pixel[c] - pixel[c] == 0.0f;
      present &= alpha > 0.0f;
      alpha = present ? alpha : 0.0f;
#else
      alpha &= CONVERT(PIXEL, present);
#endif
      FOR_EACH_CHANNEL (c, COLOURS) pixel[c] = alpha > (PIXEL)0 ? pixel[c] : SPLAT(PIXEL, 0);
      STORE_SPAN(PIXEL, PLANE_ROW(planes, COLOURS, y), x, alpha);
    }
    FOR_EACH_CHANNEL (c, COLOURS) STORE_SPAN(PIXEL, PLANE_ROW(planes, c, y), x, pixel[c]);
  }
}
