// A window of cells, row by row. Its argument is left, top, width and height, then the two periods.

INLINE int place_along(int i, int size, int period) {
  if (i >= 0 && i < size) return i;
  if (period == 0) return -1;
  i = (i % period + period) % period;
  return i < size ? i : -1;
}

// Each is -1 outside.
#define COLUMN_IN(window, x) place_along((x)-window.s0, window.s2, window.s4)
#define ROW_IN(window, y) place_along((y)-window.s1, window.s3, window.s5)

// The quadratic B-spline, which at a ratio of 2 has the taps 1 5 10 10 5 1. A level of a wrapped axis must
// have a whole number of cells, so its ratio may be less.
INLINE float spline(float distance) {
  distance = MAX(distance, -distance);
  const float rest = MAX(1.5f - distance, 0.0f);
  return distance < 0.5f ? 0.75f - distance * distance : 0.5f * rest * rest;
}

// A level's value at a cell of the next finer one. `shrink` is the ratio of their cell counts.
INLINE float4 expanded(global const float4* level, int8 window, float2 shrink, int x, int y) {
  const float2 at = ((float2)(x, y) + 0.5f) * shrink;
  const int2 nearest = (int2)((int)at.x - (at.x < 0.0f), (int)at.y - (at.y < 0.0f));
  float4 sum = 0.0f;
  for (int v = nearest.y - 1; v <= nearest.y + 1; ++v) {
    const int row = ROW_IN(window, v);
    const float down = spline(v + 0.5f - at.y);
    for (int u = nearest.x - 1; u <= nearest.x + 1; ++u) {
      const int column = COLUMN_IN(window, u);
      if ((row | column) >= 0) sum += level[row * window.s2 + column] * (down * spline(u + 0.5f - at.x));
    }
  }
  return sum;
}
