// Counts the segments of a finished forest and, if `room` is not 0, lists them in no set order. Each comes
// with its sums in the first `channels` of `values`. A float holds the sum of 32 samples of u16 exactly.

typedef struct {
  int root, x, y, length;
} Segment;

KERNEL list_segments(INPUT(image), int2 size, global int* parents, INPUT(values), int channels, int room,
                     global int* count, global Segment* segments, global SUM* sums) {
  const int2 words = size_in_words(size);
  const Forest forest = {parents, words.x * words.y};
  FOR_EACH_SPAN (word, y, words) {
    const uint bits = word_at(PASS(image), size.x, word, y);
    if (bits == 0) continue;
    int at = atomic_add(count, (int)popcount(bits & ~(bits >> 1)));
    if (room == 0) continue;
    FOR_EACH_SEGMENT(segment, bits) {
      const Segment found = {root_of(forest, segment_id(y * words.x + word, bits, segment)),
                             32 * word + (int)clz(segment), y, (int)popcount(segment)};
      for (int c = 0; c < channels; ++c) {
        global const SAMPLE* samples = (global const SAMPLE*)ROW(values, y) + found.x * channels + c;
        TOTAL sum = 0;
        for (int i = 0; i < found.length; ++i) sum += samples[i * channels];
        sums[(size_t)at * channels + c] = sum;
      }
      segments[at++] = found;
    }
  }
}
