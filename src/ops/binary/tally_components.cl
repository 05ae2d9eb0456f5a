// Adds each segment of a finished forest to its root's tally.
KERNEL tally_components(INPUT(image), int2 size, global int* parents, global uint* tallies, INPUT(seeds)) {
  const int2 words = size_in_words(size);
  const Forest forest = {parents, words.x * words.y};
  FOR_EACH_SPAN (word, y, words) {
    const uint bits = word_at(PASS(image), size.x, word, y);
    FOR_EACH_SEGMENT(segment, bits) {
      const int root = root_of(forest, segment_id(y * words.x + word, bits, segment));
      global uint* tally = tallies + slot(forest, root);
      atomic_add(tally, popcount(segment));
      if (segment & ((global const uint*)ROW(seeds, y))[word]) atomic_or(tally, SEEDED);
    }
  }
}
