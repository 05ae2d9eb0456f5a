// Where in the image each pixel of a span comes from, in 128ths of a pixel. A pixel's place never depends on
// the width of its span, and floats are only added and multiplied, which all devices round alike.

// As warping::Places::Kind.
#define AFFINE 0
#define PERSPECTIVE 1
#define FULL_MAP 2
#define MESH 3

// Places stop here, four times as far out as the largest image reaches.
#define FARTHEST 0x1p29f
// The x of a pixel that comes from no place at all.
#define NOWHERE (-(1 << 30))

typedef struct {
  VEC(int) x, y;
} Places;

INLINE VEC(int) whole_place(VEC(float) place) {
  // In this order NaN ends up as a number too.
  place = place > -FARTHEST ? place : -FARTHEST;
  return CONVERT(int, rint(place < FARTHEST ? place : FARTHEST));
}

INLINE Places rounded_places(VEC(float) x, VEC(float) y, VEC(int) known) {
  const Places places = {known & (x == x) & (y == y) ? whole_place(x) : NOWHERE, whole_place(y)};
  return places;
}

// `origin + x * across + y * down`, with 32 bits of fraction. That is exact at every 16th column, and has 16
// bits between them.
INLINE VEC(int) affine_place(long origin, long across, long down, int x, int y) {
  const long start = (origin + (x & ~15) * across + y * down) >> 16;
  return (int)(start >> 9) + (((int)(start & 511) + ((x & 15) + LANE_NUMBERS) * (int)(across >> 16)) >> 9);
}

// Devices round a quotient differently. So this guesses from the bits, to within 12%, and three of Newton's
// steps take that to the last bit or two.
INLINE VEC(float) reciprocal(VEC(float) positive) {
  VEC(float) guess = REINTERPRET(float, 0x7ef311c7 - REINTERPRET(int, positive));
  UNROLL for (int step = 0; step < 3; ++step) guess *= 2.0f - positive * guess;
  return guess;
}

// The host scales the matrix so that w is at most 1 in the result. Under this, w is mostly rounding error.
#define HORIZON 0x1p-20f

INLINE Places perspective_places(float4 to_x, float4 to_y, float4 to_w, int x, int y) {
  const VEC(float) column = CONVERT(float, x + LANE_NUMBERS);
#define ALONG(row) (column * row.s0 + ((float)y * row.s1 + row.s2))
  const VEC(float) w = ALONG(to_w);
  const VEC(int) in_front = w > HORIZON;
  const VEC(float) scale = reciprocal(in_front ? w : 1.0f);
  return rounded_places(ALONG(to_x) * scale, ALONG(to_y) * scale, in_front);
}

INLINE float2 node_at(INPUT(map), int x, int y) {
  return LOAD_N(float, 2, ROW(map, y) + 8 * x);
}

INLINE Places mapped_places(INPUT(map), int width, int x, int y) {
  VEC(float) xs, ys;
  if (x + LANES <= width) {
    const VEC(float) first = LOAD(float, ROW(map, y) + 8 * x);
    const VEC(float) second = LOAD(float, ROW(map, y) + 8 * x + 4 * LANES);
    xs = (VEC(float))(first.even, second.even);
    ys = (VEC(float))(first.odd, second.odd);
  } else {
    UNROLL_ON_GPU for (int i = 0; i < LANES; ++i) {
      const float2 node = node_at(PASS(map), MIN(x + i, width - 1), y);
      LANE(float, xs, i) = node.x;
      LANE(float, ys, i) = node.y;
    }
  }
  return rounded_places(xs * 128.0f, ys * 128.0f, SPLAT(int, -1));
}

INLINE float2 between_rows(INPUT(map), int x, int upper_row, int lower_row, float share) {
  const float2 upper = node_at(PASS(map), x, upper_row);
  return (upper + (node_at(PASS(map), x, lower_row) - upper) * share) * 128.0f;
}

// A span mostly lies in one cell or two, so it is cheaper to visit those than to fetch nodes for each pixel.
INLINE Places mesh_places(INPUT(map), int2 nodes, float2 cells_per_pixel, int x, int y) {
  const int last_column = MAX(nodes.x - 2, 0);
  const float down = (float)y * cells_per_pixel.y;
  const int upper = MIN((int)down, MAX(nodes.y - 2, 0));
  const int lower = MIN(upper + 1, nodes.y - 1);
  const float share_down = down - (float)upper;
  const VEC(float) across = CONVERT(float, x + LANE_NUMBERS) * cells_per_pixel.x;
  const VEC(int) cells = MIN(CONVERT(int, across), SPLAT(int, last_column));
  const VEC(float) share = across - CONVERT(float, cells);
  const int first = MIN((int)((float)x * cells_per_pixel.x), last_column);
  const int last = MIN((int)((float)(x + LANES - 1) * cells_per_pixel.x), last_column);

  VEC(float) xs = 0, ys = 0;
  float2 left = between_rows(PASS(map), first, upper, lower, share_down);
  _Pragma("nounroll") for (int cell = first; cell <= last; ++cell) {
    const float2 right = between_rows(PASS(map), MIN(cell + 1, nodes.x - 1), upper, lower, share_down);
    xs = cells == cell ? left.x + (right.x - left.x) * share : xs;
    ys = cells == cell ? left.y + (right.y - left.y) * share : ys;
    left = right;
  }
  // Only a finite number less itself is 0.
  return rounded_places(xs, ys, (xs - xs) + (ys - ys) == 0.0f);
}
