// The median of bytes in a large window, for the CPU schedule, in a time that does not depend on the window
// (Perreault and Hebert, "Median Filtering in Constant Time"). Each column has a histogram of the window's
// rows, and the window's is the sum of some of those. A histogram has 16 groups of 16 values, and a coarse
// level that counts the groups. All counts are cumulative, so one comparison finds a rank.
//
// `image` is padded for the window. A strip has 17 lines of `histograms`: one for each group, and the coarse
// one.

#define COARSE 16
#define COUNTS(group, x) CONVERT(short, LOAD(uchar, histograms + ((size_t)(group)*columns + (x)) * 16))

// Counts a sample in or out. A vector's comparison gives -1 where it holds.
INLINE void count_sample(global uchar* counts, int value, bool in) {
  const char16 from_there = CONVERT(char, LANE_NUMBERS) >= (char)value;
  STORE(char, counts, in ? LOAD(char, counts) - from_there : LOAD(char, counts) + from_there);
}

INLINE void count_row(global uchar* histograms, int columns, global const uchar* row, int channels, bool in) {
  for (size_t x = 0; x < columns; ++x) {
    const int value = row[x * channels];
    count_sample(histograms + ((size_t)COARSE * columns + x) * 16, value >> 4, in);
    count_sample(histograms + ((size_t)(value >> 4) * columns + x) * 16, value & 15, in);
  }
}

// The first entry that is above `rank`.
INLINE int entry_of(short16 counts, int rank) {
  return popcount(pack_bits(CONVERT(uchar, counts <= (short)rank) & (uchar)1));
}

INLINE void find_medians(global const uchar* histograms, int columns, int side, global uchar* row,
                         int channels) {
  // A group's sum is brought up to date only when the median lies in it.
  short16 sums[16];
  int summed_at[16];
  for (int group = 0; group < 16; ++group) summed_at[group] = -side;
  short16 coarse = 0;
  for (int x = 0; x < side - 1; ++x) coarse += COUNTS(COARSE, x);
  short below[17];
  below[0] = 0;
  for (int x = 0; x + side <= columns; ++x) {
    coarse += COUNTS(COARSE, x + side - 1);
    vstore16(coarse, 0, below + 1);
    const int group = entry_of(coarse, side * side / 2);
    short16 fine = 0;
    if (2 * (x - summed_at[group]) > side) {
      for (int i = x; i < x + side; ++i) fine += COUNTS(group, i);
    } else {
      fine = sums[group];
      _Pragma("nounroll") for (int i = summed_at[group]; i < x; ++i) fine +=
          COUNTS(group, i + side) - COUNTS(group, i);
    }
    sums[group] = fine;
    summed_at[group] = x;
    row[x * channels] = 16 * group + entry_of(fine, side * side / 2 - below[group]);
    coarse -= COUNTS(COARSE, x);
  }
}

KERNEL median_histograms(INPUT(image), int channels, int side, int2 size, OUTPUT(target),
                         global uchar* histograms) {
  const int columns = size.x / channels + side - 1;
  const int first = strip_start(get_global_id(0), size.y);
  const int end = strip_start(get_global_id(0) + 1, size.y);
  histograms += get_global_id(0) * 17 * 16 * columns;
  for (int c = 0; c < channels; ++c) {
    for (size_t i = 0; i < (size_t)17 * columns; ++i) STORE(uchar, histograms + 16 * i, SPLAT(uchar, 0));
    for (int y = first + 1 - side; y < end; ++y) {
      count_row(histograms, columns, ROW(image, y + side - 1) + c, channels, true);
      if (y < first) continue;
      find_medians(histograms, columns, side, ROW(target, y) + c, channels);
      count_row(histograms, columns, ROW(image, y) + c, channels, false);
    }
  }
}
