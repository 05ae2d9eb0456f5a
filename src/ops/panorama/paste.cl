// Lays some rows of a layer, corrected by its field, over what earlier layers left in a tile. Where they
// left nothing, it is opaque.

#define MIX(a, b, t) ((a) + ((b) - (a)) * (t))

// Multiplies by the gain, except that white stays white: it may be clipped. As in planning.cpp.
INLINE float4 matched(float4 colour, float4 gain, float clipping_knee) {
  if (LOGARITHMIC) return colour * gain;
  const float darkest = MIN(MIN(colour.x, colour.y), colour.z);
  const float whiteness = MAX(darkest / OPAQUE - clipping_knee, 0.0f) / (1 - clipping_knee);
  return MIN(colour * gain + MAX(1.0f - gain, (float4)0.0f) * (OPAQUE * whiteness * whiteness),
             (float4)OPAQUE);
}

INLINE float4 corrected(float4 colour, float4 change, float knee) {
#if LOGARITHMIC
  // knee * sinh(asinh(colour / knee) + c), of which `change` is sinh(c).
  const float4 moved = colour * sqrt(1.0f + change * change) + sqrt(colour * colour + knee * knee) * change;
  return (change == 0.0f) | (moved - moved != 0.0f) ? colour : moved;
#else
  return colour + change;
#endif
}

INLINE float4 faded(float4 before, float4 own, float opacity) {
  const float4 mixed = MIX(before, own, opacity);
#if LOGARITHMIC
  // An infinity or NaN stays on its own side of the seam.
  return mixed - mixed == 0.0f ? mixed : (opacity < 0.5f ? before : own);
#else
  return mixed;
#endif
}

INLINE void store_pixel(global uchar* row, int x, float4 pixel) {
#ifdef RESULT_MAX
  const float4 floored = pixel > (float4)(0.0f, 0.0f, 0.0f, 1.0f) ? pixel : (float4)(0.0f, 0.0f, 0.0f, 1.0f);
  const JOIN(RESULT, 4) result = CONVERT_4(RESULT, CONVERT_4(int, MIN(floored, (float4)RESULT_MAX) + 0.5f));
#else
  const float4 result = pixel;
#endif
#if RESULT_CHANNELS == 4
  ((global JOIN(RESULT, 4)*)row)[x] = result;
#else
  ((global JOIN(RESULT, 2)*)row)[x] = result.xw;
#endif
}

// A work-item takes one row of a cell. `corner` is where the rows and the tile start on the canvas, whose
// `last` cells may be narrower than the others: a pixel is `last_step` of them. `clipping_knee` is 0 unless
// exposures are matched.
KERNEL paste(INPUT(rows), int width, int2 size, int2 corner, global const float4* field, int8 window,
             int bits, int2 last, float2 last_step, float4 gain, float clipping_knee, float knee, float scale,
             OUTPUT(tile)) {
  const float usual_step = as_float((127 - bits) << 23);
  FOR_EACH_SPAN (column, y, size) {
    const int2 cell = (int2)((corner.x >> bits) + column, (corner.y + y) >> bits);
    const float2 step = cell == last ? last_step : usual_step;
    const float down = (corner.y + y - (cell.y << bits) + 0.5f) * step.y - 0.5f;
    global const float4* above =
        field + (cell.y - (down < 0.0f) - window.s1) * window.s2 + cell.x - window.s0;
    global const float4* below = above + window.s2;
    const float4 left = MIX(above[-1], below[-1], down + (down < 0.0f));
    const float4 centre = MIX(above[0], below[0], down + (down < 0.0f));
    const float4 right = MIX(above[1], below[1], down + (down < 0.0f));
    const bool hidden = left.w + centre.w + right.w == 0.0f;

    const int start = (cell.x << bits) - corner.x;
    for (int x = MAX(start, 0); x < MIN(start + (1 << bits), width); ++x) {
      const float4 pixel = LOAD_PIXEL(PIXEL, CHANNELS, ROW(rows, y), x);
      const float4 before = LOAD_PIXEL(RESULT, RESULT_CHANNELS, ROW(tile, y), x);
      const float alpha = pixel.w * scale;
      if (!(alpha > (hidden ? before.w : 0.0f))) continue;

      const float across = (x - start + 0.5f) * step.x - 0.5f;
      const float4 change = centre + (across < 0.0f ? centre - left : right - centre) * across;
      float4 own =
          corrected(clipping_knee > 0.0f ? matched(pixel, gain, clipping_knee) : pixel, change, knee) * scale;
      if (change.w < 1.0f && before.w > 0.0f) own = faded(before, own, change.w);
      own.w = MAX(alpha, before.w);
      store_pixel(ROW(tile, y), x, own);
    }
  }
}
