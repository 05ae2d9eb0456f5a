// Gives each pixel of ink the label that `labels` has for its component's number.
KERNEL paint_components(INPUT(image), int2 size, global int* parents, global const int* numbers,
                        global const int* labels, OUTPUT(target)) {
  const int2 words = size_in_words(size);
  const Forest forest = {parents, words.x * words.y};
  FOR_EACH_SPAN (word, y, words) {
    const uint bits = word_at(PASS(image), size.x, word, y);
    FOR_EACH_SEGMENT(segment, bits) {
      const int root = root_of(forest, segment_id(y * words.x + word, bits, segment));
      const int label = labels[numbers[slot(forest, root)]];
      global int* pixels = (global int*)ROW(target, y) + 32 * word + clz(segment);
      for (int i = 0; i < popcount(segment); ++i) pixels[i] = label;
    }
  }
}
