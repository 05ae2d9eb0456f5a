// Marks what is darker than the edges nearby, as weigh_edges.cl found them. Seeds are what is surely no stain
// or show-through.

// Of the local level: a stroke's true edge lies a little outside its steepest place.
#define EDGE_SHARE 0.92f
// Where there are next to no edges, this much weight leaves the page's level in charge.
#define LEVEL_WEIGHT 0.004f

INLINE float16 weights_at(INPUT(cells), int plane, int2 bands, int x, int y, int shift) {
  const int band = y >> shift;
  const float part = (y - (band << shift)) * (1.0f / (1 << shift));
#define CELLS_IN(row) LOAD(float, PLANE_ROW(cells, plane, row) + 4 * first_cell(x, shift))
  const float16 sum =
      CELLS_IN(MAX(band - 1, 0)) * (1 - part) + CELLS_IN(band) + CELLS_IN(MIN(band + 1, bands.y - 1)) * part;
  return spread_cells(sum, x, shift, bands.x) * (0.25f / (1 << 2 * shift));
}

INLINE uchar16 as_bits(int16 mask) {
  return CONVERT(uchar, mask) & (uchar)1;
}

KERNEL decide_ink(INPUT(image), int2 size, int shift, float8 given, INPUT(cells), OUTPUT(marks),
                  OUTPUT(seeds)) {
  const Levels levels = levels_from(given);
  const float per_steepness = 1 / (levels.steepness * levels.steepness);
  const uchar palest = levels.paper - levels.faintest;
  const int2 bands = bands_of(size, shift);
  FOR_EACH_SPAN (x, band, bands) {
    FOR_EACH_ROW_OF_BAND(y, band, shift, size) {
      const uchar16 pixels = LOAD_NEAR(uchar, ROW(image, y) + x);
      uchar16 marked = darker_than(pixels, palest);
      uchar16 seeded = 0;
      if (pack_bits(marked) & pixels_inside(x, size.x)) {
        const float16 steepness = squared_gradient(PASS(image), size, x, y) * per_steepness;
        const float16 darkness = levels.paper - CONVERT(float, pixels);
        const float16 edge = (weights_at(PASS(cells), 1, bands, x, y, shift) + LEVEL_WEIGHT * levels.level) /
                             (weights_at(PASS(cells), 0, bands, x, y, shift) + LEVEL_WEIGHT);
        marked &= as_bits(darkness > EDGE_SHARE * edge);
        // Pale ink is as steep for its darkness as the rest, and what shows through is blurred.
        const float16 paleness = MAX(edge * (1 / levels.level), (float16)0.4f);
        seeded = as_bits((darkness > levels.certain) | ((darkness > levels.noise) & (steepness > 0.7f)) |
                         ((darkness > levels.crisp) & (steepness > paleness * paleness)));
      }
      store_bits(ROW(marks, y), x, size.x, marked);
      store_bits(ROW(seeds, y), x, size.x, seeded);
    }
  }
}
