// The outline of the ink along slanted rows, in two launches of one kernel.
//   COUNT   cuts the page into upright strips of `cell.x` pixels, and counts each one's outline `cell.y` rows
//   at a
//           time. A strip becomes a row of `counts`, between margins of zeros.
//   PROJECT adds the strips up for each of several slopes, each strip shifted by its distance from the
//   middle.

enum { COUNT, PROJECT };

INLINE int outline_in(INPUT(page), int2 size, int2 cell, int strip, int top) {
  const int x = strip * cell.x;
  const uint inside = ~0u << (32 - MIN(cell.x, size.x - x));
  // The first column has no neighbour in the strip.
  const uint pairs = inside & inside >> 1;
#define BITS_AT(y) (((global const uint*)ROW(page, y))[x >> 5] << (x & 31))
  uint above = BITS_AT(CLAMP(top - 1, 0, size.y - 1));
  int count = 0;
  for (int y = top; y < MIN(top + cell.y, size.y); ++y) {
    const uint bits = BITS_AT(y);
    count += popcount((bits ^ above) & inside) + popcount((bits ^ bits >> 1) & pairs);
    above = bits;
  }
  return count;
}

// `slopes` are in cells down for a cell to the right. `work` is the size of what the stage writes.
KERNEL profile_rows(int stage, INPUT(page), int2 size, int2 cell, int margin, global const float* slopes,
                    int2 work, OUTPUT(counts), OUTPUT(profiles)) {
  const int strips = (size.x + cell.x - 1) / cell.x;
  FOR_EACH_SPAN (place, row, work) {
    if (stage == COUNT) {
      global ushort* to = (global ushort*)ROW(counts, row) + 2 * margin + place;
      _Pragma("nounroll") for (int i = 0; i < LANES; ++i) to[i] =
          outline_in(PASS(page), size, cell, row, (place + i) * cell.y);
    } else {
      VEC(float) sum = 0;
      for (int strip = 0; strip < strips; ++strip) {
        const float shift = margin + (strip - 0.5f * (strips - 1)) * slopes[row];
        const int first = (int)shift;
        // A quadratic spline blurs alike at every shift. Linear weights would favour the angle 0.
        const float part = shift - first;
        const float before = 0.5f * (1 - part) * (1 - part);
        const float after = 0.5f * part * part;
#define COUNTS_AT(i) CONVERT(float, LOAD(ushort, ROW(counts, strip) + 2 * (place + first + i)))
        sum += COUNTS_AT(0) * before + COUNTS_AT(1) * (1 - before - after) + COUNTS_AT(2) * after;
      }
      STORE_ALIGNED(float, ROW(profiles, row) + 4 * place, sum);
    }
  }
}
