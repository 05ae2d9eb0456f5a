// For each pixel, how far the nearest paper in its column is, or FAR or more if there is none. A work-item
// goes down and up again through some spans of all rows: one span on a GPU, and its share of them on a CPU.

KERNEL distance_down(INPUT(image), int2 size, OUTPUT(heights)) {
  const int spans = (size.x + LANES - 1) / LANES;
#if SCHEDULE_CPU
  const int first = strip_start(get_global_id(0), spans) * LANES;
  const int end = strip_start(get_global_id(0) + 1, spans) * LANES;
#else
  const int first = get_global_id(0) * LANES;
  const int end = MIN(first + LANES, spans * LANES);
#endif
#define HEIGHTS(x, y) ((global int*)ROW(heights, y) + (x))
  for (int y = 0; y < size.y; ++y) {
    for (int x = first; x < end; x += LANES) {
      const VEC(int) above = y > 0 ? LOAD_ALIGNED(int, HEIGHTS(x, y - 1)) : SPLAT(int, FAR);
      const uint pixels = ((global const uint*)ROW(image, y))[x >> 5] << (x & 31);
      const VEC(int) ink = REINTERPRET(int, SPLAT(uint, pixels) << CONVERT(uint, LANE_NUMBERS)) >> 31;
      STORE_ALIGNED(int, HEIGHTS(x, y), (above + 1) & ink);
    }
  }
  for (int y = size.y - 2; y >= 0; --y) {
    for (int x = first; x < end; x += LANES) {
      const VEC(int) own = LOAD_ALIGNED(int, HEIGHTS(x, y));
      const VEC(int) by_below = LOAD_ALIGNED(int, HEIGHTS(x, y + 1)) + 1;
      STORE_ALIGNED(int, HEIGHTS(x, y), MIN(own, by_below));
    }
  }
}
