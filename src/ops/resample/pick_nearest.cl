// Each pixel is a copy of the one that `columns` and `rows` name for it. Pixels are so many words, and LANES
// is 1.
KERNEL pick_nearest(INPUT(image), int words, global const int* restrict columns,
                    global const int* restrict rows, int2 size, OUTPUT(target)) {
  FOR_EACH_SPAN (x, y, size) {
    global const uint* from = (global const uint*)ROW(image, rows[y]) + columns[x] * words;
    global uint* to = (global uint*)ROW(target, y) + x * words;
    to[0] = from[0];
    _Pragma("nounroll") for (int i = 1; i < words; ++i) to[i] = from[i];
  }
}
