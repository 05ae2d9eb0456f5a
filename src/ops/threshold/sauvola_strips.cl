// A work-item walks down a strip and keeps each column's sums over the window's rows. Running totals of those
// along the row give any window as a difference, in which their overflow cancels.

INLINE VEC(SUM) running_totals(VEC(SUM) v) {
  const SUM o = 0;
  v += (VEC(SUM))(o, v.s012, o, v.s456, o, v.s89a, o, v.scde);
  v += (VEC(SUM))(o, o, v.s01, o, o, v.s45, o, o, v.s89, o, o, v.scd);
  v += (VEC(SUM))(o, o, o, o, v.s3333, o, o, o, o, v.sbbbb);
  return v + (VEC(SUM))((JOIN(SUM, 8))o, v.s77777777);
}

// `totals[x]` is the sum of the columns up to x, for x from `-radius - 1` to `width + radius - 1`.
static void total_columns(global SUM* columns, global SUM* totals, int width, int radius) {
  for (int i = 0; i < radius; ++i) {
    columns[-1 - i] = columns[mirror(-1 - i, width)];
    columns[width + i] = columns[mirror(width + i, width)];
  }
  totals[-radius - 1] = 0;
  VEC(SUM) carried = 0;
  for (int x = -radius; x < width + radius; x += LANES) {
    const VEC(SUM) sums = running_totals(LOAD(SUM, columns + x));
    STORE(SUM, totals + x, sums + carried);
    carried += sums.sf;
  }
}

// `scratch` has four rows of `pitch` for each work-item, zeroed.
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void sauvola_strips(
    INPUT(image), int2 size, int radius, float reciprocal, float k, global const ushort* least_variances,
    global SUM* scratch, int pitch, SINK_PARAMETERS) {
  const uint side = 2 * radius + 1;
  const Rule rule = {side * side, reciprocal, k, least_variances};
  global SUM* columns = scratch + 4 * (size_t)pitch * get_global_id(0) + (radius / LANES + 1) * LANES;
  global SUM* totals = columns + 2 * pitch;
  const int top = strip_start(get_global_id(0), size.y);
  const int end = strip_start(get_global_id(0) + 1, size.y);
  for (int y = top - 2 * radius; y < end; ++y) {
    global const uchar* entering = ROW(image, mirror(y + radius, size.y));
    global const uchar* leaving = ROW(image, mirror(y - radius - 1, size.y));
    const uchar leaves = y > top ? 255 : 0;
    for (int x = 0; x < size.x; x += LANES) {
      const VEC(int) in = CONVERT(int, LOAD(uchar, entering + x));
      const VEC(int) out = CONVERT(int, LOAD(uchar, leaving + x) & leaves);
      STORE(SUM, columns + x, LOAD(SUM, columns + x) + CONVERT(SUM, in - out));
      STORE(SUM, columns + pitch + x, LOAD(SUM, columns + pitch + x) + CONVERT(SUM, (in - out) * (in + out)));
    }
    if (y < top) continue;
    total_columns(columns, totals, size.x, radius);
    total_columns(columns + pitch, totals + pitch, size.x, radius);
    for (int x = 0; x < size.x; x += LANES) {
#define WINDOWS(row) LOAD(SUM, row + x + radius) - LOAD(SUM, row + x - radius - 1)
#define WINDOW(row) (row)[x + i + radius] - (row)[x + i - radius - 1]
      VEC(uchar) ink;
      VEC(float) margins;
      if (find_margins(rule, LOAD(uchar, ROW(image, y) + x), WINDOWS(totals), WINDOWS(totals + pitch),
                       &margins)) {
        ink = CONVERT(uchar, ~as_uint16(margins) >> 31);
      } else {
        uchar exact[LANES];
        _Pragma("nounroll") for (int i = 0; i < LANES; ++i) exact[i] =
            is_ink(rule, ROW(image, y)[x + i], WINDOW(totals), WINDOW(totals + pitch));
        ink = vload16(0, exact);
      }
      emit(SINK_ARGUMENTS, x, y, &ink);
    }
  }
}
