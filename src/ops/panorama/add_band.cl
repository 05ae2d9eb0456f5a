// Turns a level of a layer's gaps into their mean, which away from the seams gives way to the coarser
// level's. What that level lacks is this one's band, and joins the canvas's sum by the layer's share.
KERNEL add_band(global float4* gaps, global const float* shares, int8 window, float least_weight,
                global const float4* coarser, int8 coarser_window, float2 shrink, global float4* sums,
                int8 canvas) {
  FOR_EACH_SPAN (x, y, window.s23) {
    const int at = y * window.s2 + x;
    const float4 gap = gaps[at];
    const float3 smooth = expanded(coarser, coarser_window, shrink, window.s0 + x, window.s1 + y).xyz;
    const float3 band = (gap.xyz - smooth * gap.w) / MAX(gap.w, least_weight);
    gaps[at] = (float4)(smooth + band, 0.0f);
    sums[ROW_IN(canvas, window.s1 + y) * canvas.s2 + COLUMN_IN(canvas, window.s0 + x)] +=
        (float4)(band, 1.0f) * shares[at];
  }
}
