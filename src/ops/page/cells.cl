// For kernels of 16 lanes that work beside a coarse grid, whose cells are `1 << shift` pixels square: 2
// to 16. They take a band of a cell's height at a time.

INLINE int2 bands_of(int2 size, int shift) {
  return (int2)(size.x, (size.y + (1 << shift) - 1) >> shift);
}

#define FOR_EACH_ROW_OF_BAND(y, band, shift, size) \
  for (int y = band << shift; y < MIN((band + 1) << shift, size.y); ++y)

// Where the cells that spread_cells() needs for a span begin.
INLINE int first_cell(int x, int shift) {
  return MAX((x >> shift) - 1, 0);
}

// Twice the cells' values at each pixel of the span: linear between the sums of neighbouring cells.
INLINE float16 spread_cells(float16 cells, int x, int shift, int width) {
  if (x == 0) cells = cells.s00123456789abcde;
  float16 nodes = cells + (x + (LANE_NUMBERS << shift) >= width ? cells : cells.s123456789abcdeff);
  for (int i = 0; i < shift; ++i) nodes = (nodes.s0011223344556677 + nodes.s0112233445566778) * 0.5f;
  return nodes;
}

// The first lanes get the sums of neighbouring lanes, a cell's width at a time.
#define FOLD_LANES(v, shift, combine) \
  for (int i = 0; i < shift; ++i) v.lo = combine(v.even, v.odd)
#define SUM_OF(a, b) ((a) + (b))

// A span and the same one pixel to the left and right, with the image's edges repeated.
typedef struct {
  short16 left, middle, right;
} Neighbours;

// Of the rows above, at and below `y`, with weights.
INLINE Neighbours weigh_rows(INPUT(image), int2 size, int x, int y, short above, short at, short below) {
  global const uchar* up = ROW(image, MAX(y - 1, 0));
  global const uchar* row = ROW(image, y);
  global const uchar* down = ROW(image, MIN(y + 1, size.y - 1));
#define SPAN_OF(line) CONVERT(short, LOAD_NEAR(uchar, line + x))
#define COLUMN_AT(column) (short)(up[column] * above + row[column] * at + down[column] * below)
  const short16 middle = SPAN_OF(up) * above + SPAN_OF(row) * at + SPAN_OF(down) * below;
  Neighbours spans = {middle.s00123456789abcde, middle, middle.s123456789abcdeff};
  spans.left.s0 = COLUMN_AT(MAX(x - 1, 0));
  if (x + LANES < size.x) {
    spans.right.sf = COLUMN_AT(x + LANES);
  } else {
    spans.right = CONVERT(short, LANE_NUMBERS) == (short)(size.x - 1 - x) ? middle : spans.right;
  }
  return spans;
}
