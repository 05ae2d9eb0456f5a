// The mean of bytes in a large window with mirrored borders, for the CPU schedule. Each column's sum runs
// down the strip, which is exact for integers. Across a row, sums of 4, 16, 64 and so on columns are made in
// turn, and the window takes as many of each as its width has in base 4.
//
// A strip has three `lines` of `pitch`, each with `margin` before its first sample.

// Adds one row to the columns' sums, takes another out if `leaving` is not 0, and copies the sums to `line`.
INLINE void run_down(global int* columns, global int* line, global const uchar* entering,
                     global const uchar* left, int leaving, int count) {
  int x = 0;
  for (; x + LANES <= count; x += LANES) {
    const VEC(int) sums = LOAD(int, columns + x) + CONVERT(int, LOAD(uchar, entering + x)) -
                          (CONVERT(int, LOAD(uchar, left + x)) & leaving);
    STORE(int, columns + x, sums);
    STORE(int, line + x, sums);
  }
  for (; x < count; ++x) line[x] = columns[x] += entering[x] - (left[x] & leaving);
}

// Of `taps` entries, `apart` from each other. There are at most three.
INLINE VEC(int) sum_of(global const int* from, int taps, long apart) {
  VEC(int) sum = 0;
  UNROLL for (int i = 0; i < 3; ++i) if (i < taps) sum += LOAD(int, from + i * apart);
  return sum;
}

KERNEL box_strips(INPUT(image), int2 size, int channels, int2 taps, global int* lines, int margin, int pitch,
                  OUTPUT(target)) {
  const int count = size.x * channels;
  global int* columns = lines + get_global_id(0) * 3 * pitch + margin;
  global int* line = columns + pitch;
  global int* totals = line + pitch;
  for (int x = 0; x < count; ++x) columns[x] = 0;
  const int first = strip_start(get_global_id(0), size.y);
  const int end = strip_start(get_global_id(0) + 1, size.y);
  for (int y = first + 1 - taps.y; y < end; ++y) {
    const int top = y - taps.y / 2;
    run_down(columns, line, ROW(image, reflect(top + taps.y - 1, size.y)),
             ROW(image, reflect(top - 1, size.y)), y > first ? -1 : 0, count);
    if (y < first) continue;
    mirror_ends(line, size.x, channels, taps.x / 2);

    // Each round drops the columns that it has taken from the front of `from`.
    global int* from = line - taps.x / 2 * channels;
    int left = taps.x;
    int apart = channels;
    for (; left >= 4; left /= 4, apart *= 4) {
      const int taken = left % 4;
      const int wider = count + (left / 4 - 1) * 4 * apart;
      for (int x = 0; x < wider; x += LANES) {
        if (x < count)
          STORE(int, totals + x,
                sum_of(from + x, taken, apart) + (left < taps.x ? LOAD(int, totals + x) : 0));
        global const int* rest = from + x + taken * apart;
        STORE(int, from + x, sum_of(rest, 3, apart) + LOAD(int, rest + 3 * apart));
      }
    }
    for (int x = 0; x < count; x += LANES) {
      const VEC(int) sums = sum_of(from + x, left, apart) + (left < taps.x ? LOAD(int, totals + x) : 0);
      STORE(uchar, ROW(target, y) + x, nearest_bytes(CONVERT(float, sums) / (float)(taps.x * taps.y)));
    }
  }
}
