// The next coarser level of a layer's gaps, which have their weight in w, and of its share of the canvas.
KERNEL reduce_gaps(global const float4* gaps, global const float* shares, int8 finer, float2 shrink,
                   float2 ratio, int8 window, global float4* coarser_gaps, global float* coarser_shares) {
  FOR_EACH_SPAN (x, y, window.s23) {
    const float2 centre = (float2)(window.s0 + x, window.s1 + y) + 0.5f;
    const float2 start = centre * ratio - 2.5f;
    const int2 first = (int2)((int)start.x - (start.x < 0.0f), (int)start.y - (start.y < 0.0f));
    float4 gap = 0.0f;
    float share = 0.0f;
    for (int v = first.y; v < first.y + 6; ++v) {
      const int row = ROW_IN(finer, v);
      const float down = spline((v + 0.5f) * shrink.y - centre.y) * shrink.x * shrink.y;
      for (int u = first.x; u < first.x + 6; ++u) {
        const int column = COLUMN_IN(finer, u);
        if ((row | column) < 0) continue;
        const float weight = down * spline((u + 0.5f) * shrink.x - centre.x);
        gap += gaps[row * finer.s2 + column] * weight;
        share += shares[row * finer.s2 + column] * weight;
      }
    }
    coarser_gaps[y * window.s2 + x] = gap;
    coarser_shares[y * window.s2 + x] = share;
  }
}
