// Each tile's curve, from its counts. What they have above `most` is shared out among all values, as OpenCV
// does. For each row of tiles and each value, `curves` has the tiles side by side, with the first and last
// twice.

KERNEL clahe_curves(global const int* restrict counts, int tiles, int most, float scale,
                    global SAMPLE* curves) {
  const int2 all = (int2)(tiles, tiles);
  FOR_EACH_SPAN (column, row, all) {
    global const int* own = counts + (size_t)(row * tiles + column) * VALUES;
    int excess = 0;
    for (int value = 0; value < VALUES; ++value) excess += MAX(own[value] - most, 0);
    int left = excess % VALUES;
    const int apart = VALUES / MAX(left, 1);
    global SAMPLE* entry = curves + (size_t)row * VALUES * (tiles + 2) + 1 + column;
    for (int value = 0, next = 0, sum = 0; value < VALUES; ++value, entry += tiles + 2) {
      sum += MIN(own[value], most) + excess / VALUES;
      if (value == next && left > 0) {
        ++sum;
        --left;
        next += apart;
      }
      // A sum this large has no fraction left, so the addition itself rounds to even.
      const SAMPLE level = MIN((int)(((float)sum * scale + 0x1.8p23f) - 0x1.8p23f), VALUES - 1);
      entry[0] = level;
      if (column == 0) entry[-1] = level;
      if (column == tiles - 1) entry[1] = level;
    }
  }
}
