// For each pixel, the sum of the `taps` pixels around it in its row, as planes of ROW_SUM. box.cpp explains
// the blocks, tails and heads. A work-item takes one block of one row, and LANES is 1.

KERNEL box_rows(INPUT(image), int2 size, int channels, int taps, OUTPUT(sums)) {
  const int2 blocks = (int2)((size.x + taps - 1) / taps, size.y);
  FOR_EACH_SPAN (block, y, blocks) {
    const int first = block * taps;
    const int count = MIN(taps, size.x - first);
    const int window_start = first - taps / 2;
    for (int c = 0; c < channels; ++c) {
      global const SAMPLE* from = (global const SAMPLE*)ROW(image, y) + c;
      global ROW_SUM* to = (global ROW_SUM*)PLANE_ROW(sums, c, y) + first;
      ROW_SUM tail = 0;
      for (int i = taps - 1; i >= 0; --i) {
        tail += from[reflect(window_start + i, size.x) * channels];
        if (i < count) to[i] = tail;
      }
      ROW_SUM head = 0;
      for (int i = 1; i < count; ++i) {
        head += from[reflect(window_start + taps + i - 1, size.x) * channels];
        to[i] += head;
      }
    }
  }
}
