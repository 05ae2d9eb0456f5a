// Lays some rows of a layer, corrected by its field, over what earlier layers left in a tile. Where they
// left nothing, it is opaque. `corner` is where both start on the canvas.

// Where a pixel lies from its cell's centre, in cells. The canvas's last cell may be narrower.
INLINE float off_centre(int i, int bits, int last, float last_step) {
  const float step = i >> bits == last ? last_step : as_float((127 - bits) << 23);
  return ((i & ((1 << bits) - 1)) + 0.5f) * step - 0.5f;
}

#define MIX(a, b, t) ((a) + ((b) - (a)) * (t))

INLINE float3 corrected(float3 colour, float3 change, float knee) {
#if LOGARITHMIC
  // knee * sinh(asinh(colour / knee) + c), of which `change` is sinh(c).
  const float3 moved = colour * sqrt(1.0f + change * change) + sqrt(colour * colour + knee * knee) * change;
  return (change == 0.0f) | (moved - moved != 0.0f) ? colour : moved;
#else
  return colour + change;
#endif
}

KERNEL paste(INPUT(rows), int2 size, int2 corner, global const float4* field, int8 window, int bits,
             int2 last, float2 last_step, float4 gain, float knee, float scale, OUTPUT(tile)) {
  FOR_EACH_SPAN (x, y, size) {
    const float4 pixel = LOAD_PIXEL(PIXEL, CHANNELS, ROW(rows, y), x);
    if (!(pixel.w > 0.0f)) continue;

    const float across = off_centre(corner.x + x, bits, last.x, last_step.x);
    const float down = off_centre(corner.y + y, bits, last.y, last_step.y);
    global const float4* above = field + (((corner.y + y) >> bits) - (down < 0.0f) - window.s1) * window.s2 +
                                 (((corner.x + x) >> bits) - (across < 0.0f) - window.s0);
    global const float4* below = above + window.s2;
    const float2 part = (float2)(across + (across < 0.0f), down + (down < 0.0f));
    const float4 left = MIX(above[0], below[0], part.y);
    const float4 right = MIX(above[1], below[1], part.y);
    const float4 change = MIX(left, right, part.x);

    const float4 before = LOAD_PIXEL(RESULT, RESULT_CHANNELS, ROW(tile, y), x);
    float4 own = (float4)(corrected(pixel.xyz * gain.xyz, change.xyz, knee), pixel.w) * scale;
#ifdef RESULT_MAX
    own.w = MAX(own.w, 1.0f);
#endif
    if (before.w > 0.0f) {
      const float alpha = MAX(own.w, before.w);
      if (change.w < 1.0f) {
        const float4 mixed = MIX(before, own, change.w);
        // An infinity or NaN stays on its own side of the seam.
        own = mixed - mixed == 0.0f ? mixed : (change.w < 0.5f ? before : own);
      }
      own.w = alpha;
    }
#ifdef RESULT_MAX
    own = own > 0.0f ? own : (float4)0.0f;
    const JOIN(RESULT, 4) result = CONVERT_4(RESULT, CONVERT_4(int, MIN(own, (float4)RESULT_MAX) + 0.5f));
#else
    const float4 result = own;
#endif
#if RESULT_CHANNELS == 4
    ((global JOIN(RESULT, 4)*)ROW(tile, y))[x] = result;
#else
    ((global JOIN(RESULT, 2)*)ROW(tile, y))[x] = result.xw;
#endif
  }
}
