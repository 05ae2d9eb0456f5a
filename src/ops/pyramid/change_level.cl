// FILTER is reduced or expanded.
KERNEL change_level(INPUT(level), int2 level_size, int2 size, SINK_PARAMETERS) {
  FOR_EACH_SPAN (x, y, size) {
    VEC(SAMPLE) pixels[CHANNELS];
    FOR_EACH_PLANE (c, CHANNELS) pixels[c] = CONVERT(SAMPLE, FILTER(PASS(level), level_size, c, x, y));
    emit(SINK_ARGUMENTS, x, y, pixels);
  }
}
