// Thresholds the page at one level. Each band's row of `totals` gets its ink, the length of that ink's
// outline, and the sum of the gradient along the outline.

INLINE int lane_sum(int16 v) {
  const int4 quarters = v.lo.lo + v.lo.hi + v.hi.lo + v.hi.hi;
  return quarters.x + quarters.y + quarters.z + quarters.w;
}

KERNEL survey_ink(INPUT(image), int2 size, int shift, float8 given, OUTPUT(totals), OUTPUT(marks)) {
  const Levels levels = levels_from(given);
  const uchar palest = levels.paper - levels.level;
  const int2 bands = bands_of(size, shift);
  FOR_EACH_SPAN (x, band, bands) {
    float16 gradients = 0;
    int ink = 0;
    int outline = 0;
    const uint inside = pixels_inside(x, size.x);
    const uint have_neighbour = x + LANES < size.x ? inside : inside << 1 & 0xffff;
    FOR_EACH_ROW_OF_BAND(y, band, shift, size) {
      const uchar16 marked = darker_than(LOAD_NEAR(uchar, ROW(image, y) + x), palest);
      store_bits(ROW(marks, y), x, size.x, marked);
      const uint dark = pack_bits(marked) & inside;
      const uint next = ROW(image, y)[MIN(x + LANES, size.x - 1)] < palest;
      const uint below =
          pack_bits(darker_than(LOAD_NEAR(uchar, ROW(image, MIN(y + 1, size.y - 1)) + x), palest));
      const uint changes_across = (dark ^ (dark << 1 | next)) & have_neighbour;
      const uint changes_down = dark ^ (below & inside);
      ink += popcount(dark);
      outline += popcount(changes_across) + popcount(changes_down);
      if ((changes_across | changes_down) == 0) continue;
      const int16 places = 15 - LANE_NUMBERS;
      const int16 changes =
          (SPLAT(int, changes_across) >> places & 1) + (SPLAT(int, changes_down) >> places & 1);
      gradients += sqrt(squared_gradient(PASS(image), size, x, y)) * CONVERT(float, changes);
    }
    // The inside of solid areas has no outline, and so does not pass for wide strokes.
    if (outline == 0) continue;
    global uint* own = (global uint*)ROW(totals, band);
    atomic_add(own, ink);
    atomic_add(own + 1, outline);
    atomic_add(own + 2, lane_sum(CONVERT(int, gradients + 0.5f)));
  }
}
