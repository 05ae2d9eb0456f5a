// Gives each root of a finished forest a number, in no set order, and counts them.
KERNEL number_components(INPUT(image), int2 size, global int* parents, global int* numbers,
                         global int* count) {
  const int2 words = size_in_words(size);
  const Forest forest = {parents, words.x * words.y};
  FOR_EACH_SPAN (word, y, words) {
    const uint bits = word_at(PASS(image), size.x, word, y);
    FOR_EACH_SEGMENT(segment, bits) {
      const int id = segment_id(y * words.x + word, bits, segment);
      if (root_of(forest, id) == id) numbers[slot(forest, id)] = atomic_inc(count);
    }
  }
}
