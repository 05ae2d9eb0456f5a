// Counts u16 samples, with LANES 1. 65,536 counts are too many for local memory, so the tables are rows of
// `counts`, which starts at zero: one for each channel, `copies` times over. The host adds the copies up.

KERNEL deep_histogram(INPUT(image), int2 size, int channels, int copies, OUTPUT(counts)) {
  const int first_table = get_group_id(0) % copies * channels;
  FOR_EACH_OWN_SPAN (x, y, size) {
    global const ushort* pixel = (global const ushort*)ROW(image, y) + x * channels;
    for (int c = 0; c < channels; ++c) {
      global int* count = (global int*)ROW(counts, first_table + c) + pixel[c];
#if SCHEDULE_CPU
      // Each strip has a copy to itself.
      ++*count;
#else
      atomic_inc(count);
#endif
    }
  }
}
