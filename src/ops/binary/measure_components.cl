// Fills the row of `table` that has each component's number. A row starts as zeros, so the least x and y are
// kept as the greatest distances from the far sides.

enum { ROOT, AREA, FROM_RIGHT, FROM_BOTTOM, RIGHT, BOTTOM, COLUMNS };

KERNEL measure_components(INPUT(image), int2 size, global int* parents, global const int* numbers,
                          global int* table) {
  const int2 words = size_in_words(size);
  const Forest forest = {parents, words.x * words.y};
  FOR_EACH_SPAN (word, y, words) {
    const uint bits = word_at(PASS(image), size.x, word, y);
    FOR_EACH_SEGMENT(segment, bits) {
      const int id = segment_id(y * words.x + word, bits, segment);
      const int root = root_of(forest, id);
      const int left = 32 * word + clz(segment);
      const int right = left + popcount(segment);
      global int* facts = table + (size_t)numbers[slot(forest, root)] * COLUMNS;
      if (root == id) facts[ROOT] = id;
      atomic_add(facts + AREA, right - left);
      atomic_max(facts + FROM_RIGHT, size.x - left);
      atomic_max(facts + FROM_BOTTOM, size.y - y);
      atomic_max(facts + RIGHT, right);
      atomic_max(facts + BOTTOM, y + 1);
    }
  }
}
