// Divides a page by its paper, which is mostly `near`. A cell of `far` and `means` is 16 of `near` square.

// Black ink reflects less than this share of the light, and a shadow leaves more.
#define SOLID_PERCENT 28

INLINE short16 coarse_cells(INPUT(grid), int row, int first, bool has_next) {
  global const uchar* cells = ROW(grid, row >> 4) + (first >> 4);
  return CONVERT(short, LANE_NUMBERS) < (short)(16 - (first & 15)) ? (short16)cells[0]
                                                                   : (short16)cells[has_next];
}

INLINE short16 paper_in(INPUT(near), INPUT(far), INPUT(means), short dimmest, int2 bands, int x, int band,
                        int shift) {
  const int row = CLAMP(band, 0, bands.y - 1);
  const int first = first_cell(x, shift);
  const bool has_next = ((first | 15) + 1) << shift < bands.x;
  const short16 close = CONVERT(short, LOAD_NEAR(uchar, ROW(near, row) + first));
  const short16 wide = coarse_cells(PASS(far), row, first, has_next);
  const short16 mean = coarse_cells(PASS(means), row, first, has_next);
  const short16 is_solid = close * (short)100 < wide * (short)SOLID_PERCENT;
  // Between the glints in a dark margin, such as a book's cover, lies no ink.
  const short16 is_glint =
      (wide < (short)(3 * dimmest / 4)) & (mean < (short)(3 * dimmest / 2)) & (close > wide + (wide >> 1));
  return is_solid | is_glint ? wide : close;
}

// Paper becomes `white`. That which is darker than `dimmest` counts as that bright, so that the noise of dark
// margins is not magnified. A pixel's neighbours each weigh `smoothing` eighths, along both axes.
KERNEL divide_paper(INPUT(image), INPUT(near), INPUT(far), INPUT(means), int2 size, int shift, int inverted,
                    int smoothing, float white, float dimmest, OUTPUT(target)) {
  const int2 bands = bands_of(size, shift);
  const short side = smoothing;
  const short centre = 8 - 2 * smoothing;
  FOR_EACH_SPAN (x, band, bands) {
#define PAPER_IN(row) paper_in(PASS(near), PASS(far), PASS(means), dimmest, bands, x, row, shift)
    const short16 own = PAPER_IN(band);
    float16 paper = spread_cells(CONVERT(float, own + PAPER_IN(band - 1)), x, shift, size.x) * 0.25f;
    const float16 next = spread_cells(CONVERT(float, own + PAPER_IN(band + 1)), x, shift, size.x) * 0.25f;
    const float16 per_row = (next - paper) * (1.0f / (1 << shift));
    FOR_EACH_ROW_OF_BAND(y, band, shift, size) {
      const Neighbours spans = weigh_rows(PASS(image), size, x, y, side, centre, side);
      short16 sums = (spans.left + spans.right) * side + spans.middle * centre;
      if (inverted) sums = (short)(255 * 64) - sums;
      const float16 darkness = (paper - CONVERT(float, sums) * (1.0f / 64)) / MAX(paper, (float16)dimmest);
      const float16 value = (1 - darkness) * white + 0.5f;
      STORE_ALIGNED(uchar, ROW(target, y) + x,
                    CONVERT(uchar, CONVERT(int, CLAMP(value, (float16)0, (float16)255))));
      paper += per_row;
    }
  }
}
