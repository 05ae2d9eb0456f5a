// Medians of ROWS windows, one below the other, by the comparisons that median.cpp writes as NETWORK. `image`
// is padded for the window, and for whole bands of ROWS. CHANNELS is `channels`, or on a GPU its value.

#define AT(row, column) load_pack(from + (row)*stride + (column)*CHANNELS * (int)sizeof(KEY))
#define GIVE(row, median) \
  if (band * ROWS + (row) < size.y) store_pack(ROW(target, band* ROWS + (row)) + at, median);

// Intel's CPU runtime, known by this extension, crashes when it optimises the network on single ints.
#if !SCHEDULE_CPU && defined(cl_intel_vec_len_hint)
#pragma clang optimize off
#endif

KERNEL median_network(INPUT(image), int channels, int side, int2 size, OUTPUT(target)) {
  const int2 bands = (int2)(size.x, (size.y + ROWS - 1) / ROWS);
  const long stride = (int)image_at.s1;
  FOR_EACH_PACK(at, band, bands) {
    global const uchar* from = ROW(image, band * ROWS) + at;
    NETWORK
  }
}
