// Steps with no kernel before them: all the work is in the sink.
KERNEL pointwise(int2 size, SINK_PARAMETERS) {
  FOR_EACH_SPAN (x, y, size) emit(SINK_ARGUMENTS, x, y, 0);
}
