// Adds up `taps` rows of what box_rows made, in SUM, and emits the mean in WORK. box.cpp explains the blocks,
// tails and heads. A work-item takes one block of rows in one column of spans. `tails` has room for a SUM for
// each sample.

INLINE void add_row(VEC(SUM) * sums, INPUT(row_sums), int x, int y) {
  FOR_EACH_CHANNEL (c, CHANNELS)
    sums[c] += CONVERT(SUM, LOAD_ALIGNED(ROW_SUM, (global const ROW_SUM*)PLANE_ROW(row_sums, c, y) + x));
}

// Where a span's tail lies in `tails`, for rows of this padded width.
INLINE size_t tail_index(int padded_width, int channel, int x, int y) {
  return ((size_t)y * CHANNELS + channel) * padded_width + x;
}

KERNEL box_columns(INPUT(row_sums), int2 size, int taps, WORK area, global SUM* tails, SINK_PARAMETERS) {
  const int spans = (size.x + LANES - 1) / LANES;
  // As one long column of tasks, so that a CPU's strips share even a single block.
  const int2 tasks = (int2)(1, spans * ((size.y + taps - 1) / taps));
  FOR_EACH_SPAN (unused, task, tasks) {
    const int x = task % spans * LANES;
    const int first = task / spans * taps;
    const int count = MIN(taps, size.y - first);
    const int window_start = first - taps / 2;

    VEC(SUM) tail[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) tail[c] = 0;
    for (int i = taps - 1; i >= 0; --i) {
      add_row(tail, PASS(row_sums), x, reflect(window_start + i, size.y));
      if (i >= count) continue;
      FOR_EACH_CHANNEL (c, CHANNELS) STORE(SUM, tails + tail_index(spans * LANES, c, x, first + i), tail[c]);
    }

    VEC(SUM) head[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) head[c] = 0;
    for (int i = 0; i < count; ++i) {
      VEC(WORK) means[CHANNELS];
      FOR_EACH_CHANNEL (c, CHANNELS) {
        const VEC(SUM) sum = LOAD(SUM, tails + tail_index(spans * LANES, c, x, first + i)) + head[c];
        means[c] = CONVERT(WORK, sum) / area;
      }
      add_row(head, PASS(row_sums), x, reflect(window_start + taps + i, size.y));
      emit(SINK_ARGUMENTS, x, first + i, means);
    }
  }
}
