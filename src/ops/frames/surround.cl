// A plane at `corner` of a larger one, with `blank` around it.
KERNEL surround(INPUT(image), int2 image_size, int2 corner, int blank, int2 size, SINK_PARAMETERS) {
  FOR_EACH_SPAN (x, y, size) {
    VEC(SAMPLE) span = SPLAT(SAMPLE, blank);
    const int2 from = (int2)(x, y) - corner;
    if (from.y >= 0 && from.y < image_size.y) {
      global const SAMPLE* row = (global const SAMPLE*)ROW(image, from.y);
      UNROLL for (int i = 0; i < LANES; ++i) {
        if (from.x + i >= 0 && from.x + i < image_size.x) LANE(SAMPLE, span, i) = row[from.x + i];
      }
    }
    emit(SINK_ARGUMENTS, x, y, &span);
  }
}
