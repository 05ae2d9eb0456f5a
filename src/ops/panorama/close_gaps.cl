// What takes a layer from its own gap to the blended one. The field's w is left as it is.
KERNEL close_gaps(global const float4* own, int8 own_window, global const float4* blended, int8 canvas,
                  float2 shrink, int logarithmic, global float4* field, int8 window) {
  FOR_EACH_SPAN (x, y, window.s23) {
    float3 change = (expanded(blended, canvas, shrink, window.s0 + x, window.s1 + y) -
                     expanded(own, own_window, shrink, window.s0 + x, window.s1 + y))
                        .xyz;
    if (logarithmic) {
      // sinh(), from its series at a sixteenth and four doublings: the built-in differs between devices.
      change *= 0.0625f;
      change += change * change * change * (1.0f / 6);
      for (int i = 0; i < 4; ++i) change *= 2.0f * sqrt(1.0f + change * change);
    }
    field[y * window.s2 + x].xyz = change;
  }
}
