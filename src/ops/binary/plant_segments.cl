// Makes each segment a tree of its own, with an empty tally.
KERNEL plant_segments(INPUT(image), int2 size, global int* parents, global uint* tallies) {
  const int2 words = size_in_words(size);
  const Forest forest = {parents, words.x * words.y};
  FOR_EACH_SPAN (word, y, words) {
    const uint bits = word_at(PASS(image), size.x, word, y);
    FOR_EACH_SEGMENT(segment, bits) {
      const int id = segment_id(y * words.x + word, bits, segment);
      parents[slot(forest, id)] = id;
      tallies[slot(forest, id)] = 0;
    }
  }
}
