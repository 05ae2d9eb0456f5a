// Adds up the strips of count_outline.cl along slanted rows. Each slope gives a row of `profiles`, for which
// each strip is shifted by its distance from the middle. `slopes` are in cells down for a strip to the right.

// A CPU finds a strip's weights once for so many spans.
#define SPANS_AT_ONCE (SCHEDULE_CPU ? 4 : 1)

KERNEL project_outline(INPUT(counts), int strips, int margin, global const float* slopes, int2 size,
                       OUTPUT(profiles)) {
  FOR_EACH_SPAN (place, row, size) {
    if (place % (SPANS_AT_ONCE * LANES) != 0) continue;
    VEC(float) sums[SPANS_AT_ONCE];
    UNROLL for (int k = 0; k < SPANS_AT_ONCE; ++k) sums[k] = 0;
    for (int strip = 0; strip < strips; ++strip) {
      const float shift = margin + (strip - 0.5f * (strips - 1)) * slopes[row];
      const int first = (int)shift;
      // A quadratic spline blurs alike at every shift. Linear weights would favour the angle 0.
      const float part = shift - first;
      const float before = 0.5f * (1 - part) * (1 - part);
      const float after = 0.5f * part * part;
#define COUNTS_AT(i) CONVERT(float, LOAD(ushort, ROW(counts, strip) + 2 * (place + k * LANES + first + i)))
      UNROLL for (int k = 0; k < SPANS_AT_ONCE; ++k) sums[k] +=
          COUNTS_AT(0) * before + COUNTS_AT(1) * (1 - before - after) + COUNTS_AT(2) * after;
    }
    UNROLL for (int k = 0; k < SPANS_AT_ONCE; ++k) {
      if (place + k * LANES < size.x)
        STORE_ALIGNED(float, ROW(profiles, row) + 4 * (place + k * LANES), sums[k]);
    }
  }
}
