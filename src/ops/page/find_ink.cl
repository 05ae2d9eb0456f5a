// Ink on a flattened page, in three launches of one kernel, which share their gradient and their compiling.
//   SURVEY thresholds at one level, and totals each band's ink, outline, and steepness along that outline.
//   WEIGH  sums each cell's darkness, weighted by steepness to the fourth: where the strokes' edges lie.
//   DECIDE marks what is darker than the edges nearby, and seeds in what is surely no stain or show-through.

enum { SURVEY, WEIGH, DECIDE };

// All are darknesses, from the paper down, or their gradients.
typedef struct {
  float paper, level, faintest, noise, certain, crisp, steepness;
} Levels;

// Of the local level: a stroke's true edge lies a little outside its steepest place.
#define EDGE_SHARE 0.92f
// Where there are next to no edges, this much weight leaves the page's level in charge.
#define LEVEL_WEIGHT 0.004f

INLINE float16 squared_gradient(INPUT(image), int2 size, int x, int y) {
  const Neighbours smooth = weigh_rows(PASS(image), size, x, y, 1, 2, 1);
  const Neighbours change = weigh_rows(PASS(image), size, x, y, -1, 0, 1);
  const float16 across = CONVERT(float, smooth.right - smooth.left);
  const float16 down = CONVERT(float, change.left + change.middle + change.middle + change.right);
  return x + LANE_NUMBERS < size.x ? (across * across + down * down) * (1.0f / 64) : 0;
}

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

INLINE int lane_sum(int16 v) {
  const int4 quarters = v.lo.lo + v.lo.hi + v.hi.lo + v.hi.hi;
  return quarters.x + quarters.y + quarters.z + quarters.w;
}

// `notes` are the totals, a row for each band, or two planes of cells.
KERNEL find_ink(int stage, INPUT(image), int2 size, int shift, float8 given, OUTPUT(notes), OUTPUT(marks),
                OUTPUT(seeds)) {
  const Levels levels = {given.s0, given.s1, given.s2, given.s3, given.s4, given.s5, given.s6};
  const float per_steepness = 1 / (levels.steepness * levels.steepness);
  const uchar palest = levels.paper - (stage == SURVEY ? levels.level : levels.faintest);
  const int2 bands = bands_of(size, shift);
  FOR_EACH_SPAN (x, band, bands) {
    float16 weights = 0;
    float16 weighted = 0;
    int ink = 0;
    int outline = 0;
    const uint inside = 0xffff0000u >> MIN(size.x - x, LANES) & 0xffff;
    FOR_EACH_ROW_OF_BAND(y, band, shift, size) {
      const uchar16 pixels = LOAD_NEAR(uchar, ROW(image, y) + x);
      uchar16 marked = as_uchar16(pixels < palest) & (uchar)1;
      uchar16 seeded = 0;
      const uint dark = pack_bits(marked) & inside;
      uint across = 0;
      uint down = 0;
      if (stage == SURVEY) {
        const uint next = ROW(image, y)[MIN(x + LANES, size.x - 1)] < palest;
        across = (dark ^ (dark << 1 | next)) & (x + LANES < size.x ? inside : inside << 1 & 0xffff);
        const uchar16 below = LOAD_NEAR(uchar, ROW(image, MIN(y + 1, size.y - 1)) + x);
        down = dark ^ (pack_bits(as_uchar16(below < palest) & (uchar)1) & inside);
        ink += popcount(dark);
        outline += popcount(across) + popcount(down);
      }
      if (stage == WEIGH || (stage == SURVEY ? across | down : dark)) {
        const float16 squared = squared_gradient(PASS(image), size, x, y);
        const float16 steepness = squared * per_steepness;
        const float16 darkness = levels.paper - CONVERT(float, pixels);
        if (stage == SURVEY) {
          const int16 places = 15 - LANE_NUMBERS;
          weights += sqrt(squared) *
                     CONVERT(float, (SPLAT(int, across) >> places & 1) + (SPLAT(int, down) >> places & 1));
        } else if (stage == WEIGH) {
          weights += steepness * steepness;
          weighted += steepness * steepness * darkness;
        } else {
          const float16 edge =
              (weights_at(PASS(notes), 1, bands, x, y, shift) + LEVEL_WEIGHT * levels.level) /
              (weights_at(PASS(notes), 0, bands, x, y, shift) + LEVEL_WEIGHT);
          marked &= as_bits(darkness > EDGE_SHARE * edge);
          // Pale ink is as steep for its darkness as the rest, and what shows through is blurred.
          const float16 paleness = MAX(edge * (1 / levels.level), (float16)0.4f);
          seeded = as_bits((darkness > levels.certain) | ((darkness > levels.noise) & (steepness > 0.7f)) |
                           ((darkness > levels.crisp) & (steepness > paleness * paleness)));
        }
      }
      if (stage != WEIGH) store_bits(ROW(marks, y), x, size.x, marked);
      if (stage == DECIDE) store_bits(ROW(seeds, y), x, size.x, seeded);
    }
    if (stage == WEIGH) {
      FOLD_LANES(weights, shift, SUM_OF);
      FOLD_LANES(weighted, shift, SUM_OF);
      UNROLL for (int i = 0; i < LANES / 2; ++i) {
        if (i >= LANES >> shift) break;
        ((global float*)PLANE_ROW(notes, 0, band))[(x >> shift) + i] = LANE(float, weights, i);
        ((global float*)PLANE_ROW(notes, 1, band))[(x >> shift) + i] = LANE(float, weighted, i);
      }
    } else if (outline > 0) {
      // The inside of solid areas has no outline, and so does not pass for wide strokes.
      global uint* totals = (global uint*)ROW(notes, band);
      atomic_add(totals, ink);
      atomic_add(totals + 1, outline);
      atomic_add(totals + 2, lane_sum(CONVERT(int, weights + 0.5f)));
    }
  }
}
