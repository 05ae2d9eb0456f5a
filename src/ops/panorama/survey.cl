// Adds some rows of a layer to the sums of its cells: the colours of the pixels that it has, and their
// count. The order of the additions is the same however the rows are divided, and so is their rounding.
// `corner` is where the rows start in the cells.
KERNEL survey(INPUT(rows), int2 rows_size, int2 corner, int bits, int2 size, OUTPUT(cells)) {
  FOR_EACH_SPAN (x, y, size) {
    const int2 start = ((int2)(x, y) << bits) - corner;
    const int2 from = MAX(start, (int2)0);
    const int2 to = MIN(start + (1 << bits), rows_size);
    global float4* cell = (global float4*)ROW(cells, y) + x;
    float4 sum = *cell;
    for (int v = from.y; v < to.y; ++v) {
      for (int u = from.x; u < to.x; ++u) {
        const float4 pixel = LOAD_PIXEL(PIXEL, CHANNELS, ROW(rows, v), u);
        if (pixel.w > 0.0f) sum += (float4)(pixel.xyz, 1.0f);
      }
    }
    *cell = sum;
  }
}
