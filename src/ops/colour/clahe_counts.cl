// Counts the samples of each tile into its VALUES entries of `counts`, which start at zero. LANES is 1.

KERNEL clahe_counts(INPUT(image), int tiles, int2 tile, global int* counts) {
#if SCHEDULE_CPU
  // A strip has its tiles to itself.
  const int2 all = (int2)(tiles, tiles);
  FOR_EACH_SPAN (column, row, all) {
    global int* own = counts + (size_t)(row * tiles + column) * VALUES;
    for (int y = row * tile.y; y < (row + 1) * tile.y; ++y) {
      global const SAMPLE* samples = (global const SAMPLE*)ROW(image, y) + column * tile.x;
      _Pragma("unroll 4") for (size_t x = 0; x < tile.x; ++x)++ own[samples[x]];
    }
  }
#else
  const int2 size = tile * tiles;
  FOR_EACH_SPAN (x, y, size) {
    atomic_inc(counts + (size_t)(y / tile.y * tiles + x / tile.x) * VALUES +
               ((global const SAMPLE*)ROW(image, y))[x]);
  }
#endif
}
