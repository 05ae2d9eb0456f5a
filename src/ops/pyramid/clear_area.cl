// Zeroes a view of the canvas, and nothing beside it.
#define CLEAR(T, row)            \
  STORE(T, (global T*)(row) + x, \
        x + LANES <= size.x      \
            ? SPLAT(T, 0)        \
            : (CONVERT(T, LANE_NUMBERS) < (T)(size.x - x) ? SPLAT(T, 0) : LOAD(T, (global T*)(row) + x)))

KERNEL clear_area(int2 size, OUTPUT(sums), OUTPUT(totals)) {
  FOR_EACH_SPAN (x, y, size) {
    FOR_EACH_CHANNEL (c, CHANNELS) CLEAR(BAND, PLANE_ROW(sums, c, y));
    CLEAR(WEIGHT, ROW(totals, y));
  }
}
