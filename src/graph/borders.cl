// Mirrored with the edge repeated (cba|abc), as often as it takes.
INLINE int mirror(int i, int n) {
  i = MAX(i, -1 - i);
  if (i >= 2 * n) i %= 2 * n;
  return MIN(i, 2 * n - 1 - i);
}

// Mirrored without repeating the edge (cb|abc), for places at most 2 outside. Others land somewhere inside.
INLINE int mirror101(int i, int n) {
  i = i < 0 ? -i : i;
  i = i < n ? i : 2 * n - 2 - i;
  return MAX(i, 0);
}
