// Turns a level of the canvas's weighted bands into their mean, on top of all the coarser ones.
KERNEL sum_bands(global float4* sums, int8 window, global const float4* coarser, int8 coarser_window,
                 float2 shrink) {
  FOR_EACH_SPAN (x, y, window.s23) {
    const float4 sum = sums[y * window.s2 + x];
    sums[y * window.s2 + x] =
        sum / MAX(sum.w, 0x1p-60f) + expanded(coarser, coarser_window, shrink, window.s0 + x, window.s1 + y);
  }
}
