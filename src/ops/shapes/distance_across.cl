// Replaces the heights of distance_down.cl by distances. Over a row, the squared distance by way of one
// column is a parabola, and the answer is the lowest of them all (Felzenszwalb and Huttenlocher, "Distance
// Transforms of Sampled Functions"). All comparisons are of whole numbers, so the nearest paper is found
// exactly.
//
// A work-item takes whole rows, and has room in `hulls` for a row's columns. LANES is 1.

// A parabola is x^2 - 2 x column + lift.
typedef struct {
  long column, lift;
} Parabola;

// The pixels from `first` to `last`, of which each is the row's end or paper.
INLINE void measure_run(global int* row, int first, int last, global Parabola* hull) {
  int count = 0;
  for (long x = first; x <= last; ++x) {
    const long height = row[x];
    if (height >= FAR) continue;
    const Parabola next = {x, x * x + height * height};
    for (; count >= 2; --count) {
      const Parabola a = hull[count - 2], b = hull[count - 1];
      if ((next.lift - b.lift) * (b.column - a.column) > (b.lift - a.lift) * (x - b.column)) break;
    }
    hull[count++] = next;
  }
  int nearest = 0;
  for (long x = first; x <= last; ++x) {
    float square = INFINITY;
    if (count > 0) {
      long lowest = hull[nearest].lift - 2 * x * hull[nearest].column;
      for (; nearest + 1 < count; ++nearest) {
        const long next = hull[nearest + 1].lift - 2 * x * hull[nearest + 1].column;
        if (next > lowest) break;
        lowest = next;
      }
      square = (float)(lowest + x * x);
    }
    row[x] = as_int(sqrt(square));
  }
}

KERNEL distance_across(int2 size, global Parabola* hulls, OUTPUT(heights)) {
  const int2 rows = (int2)(1, size.y);
  FOR_EACH_OWN_SPAN (unused, y, rows) {
    global int* row = (global int*)ROW(heights, y);
    // Paper is 0 in both meanings, and nothing looks past it. So each run of ink is a task of its own.
    for (int x = 0; x < size.x; ++x) {
      if (row[x] == 0) continue;
      const int first = MAX(x - 1, 0);
      while (x + 1 < size.x && row[x] != 0) ++x;
      measure_run(row, first, x, hulls + get_global_id(0) * size.x);
    }
  }
}
