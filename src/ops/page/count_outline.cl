// Cuts the page into upright strips of `cell.x` pixels, and counts the outline of each one's ink, `cell.y`
// rows at a time. A strip becomes a row of `counts`, between margins of zeros.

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

// `cells` is how many a strip has, and how many strips there are.
KERNEL count_outline(INPUT(page), int2 size, int2 cell, int margin, int2 cells, OUTPUT(counts)) {
  FOR_EACH_SPAN (first, strip, cells) {
    global ushort* to = (global ushort*)ROW(counts, strip) + 2 * margin + first;
    _Pragma("nounroll") for (int i = 0; i < LANES; ++i) to[i] =
        outline_in(PASS(page), size, cell, strip, (first + i) * cell.y);
  }
}
