// Finds how dark the strokes' edges are in each cell. A pixel weighs as its steepness to the fourth. The
// first plane of `cells` gets the sum of the weights, and the second that of the weighted darknesses.
KERNEL weigh_edges(INPUT(image), int2 size, int shift, float8 given, OUTPUT(cells)) {
  const Levels levels = levels_from(given);
  const float per_steepness = 1 / (levels.steepness * levels.steepness);
  const int2 bands = bands_of(size, shift);
  FOR_EACH_SPAN (x, band, bands) {
    float16 weights = 0;
    float16 weighted = 0;
    FOR_EACH_ROW_OF_BAND(y, band, shift, size) {
      const float16 steepness = squared_gradient(PASS(image), size, x, y) * per_steepness;
      const float16 darkness = levels.paper - CONVERT(float, LOAD_NEAR(uchar, ROW(image, y) + x));
      weights += steepness * steepness;
      weighted += steepness * steepness * darkness;
    }
    FOLD_LANES(weights, shift, SUM_OF);
    FOLD_LANES(weighted, shift, SUM_OF);
    UNROLL for (int i = 0; i < LANES / 2; ++i) {
      if (i >= LANES >> shift) break;
      ((global float*)PLANE_ROW(cells, 0, band))[(x >> shift) + i] = LANE(float, weights, i);
      ((global float*)PLANE_ROW(cells, 1, band))[(x >> shift) + i] = LANE(float, weighted, i);
    }
  }
}
