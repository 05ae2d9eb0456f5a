// Mirrored without repeating the edge (cb|abc), as often as it takes.
INLINE int reflect(int i, int n) {
  if (i >= 0 && i < n) return i;
  const int period = MAX(2 * n - 2, 1);
  i = MAX(i, -i);
  // A division is slow, and only a window that is larger than the image needs one.
  if (i >= period) i %= period;
  return i < n ? i : period - i;
}
