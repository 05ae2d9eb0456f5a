// Joins each segment's tree with those of the segments that touch it from above and from the left.

static void unite(Forest forest, int a, int b) {
  for (;;) {
    a = root_of(forest, a);
    b = root_of(forest, b);
    const int later = max(a, b);
    if (a == b || atomic_cmpxchg(forest.parents + slot(forest, later), later, min(a, b)) == later) return;
  }
}

// With each segment of another word that has a pixel in `touched`.
static void unite_with_word(Forest forest, int id, INPUT(image), int2 size, int word, int y, uint touched) {
  const uint bits = word_at(PASS(image), size.x, word, y);
  const int index = y * size_in_words(size).x + word;
  FOR_EACH_SEGMENT(part, bits & touched) unite(forest, id, segment_id(index, bits, part));
}

// `corners` is 1 if pixels that meet at a corner connect, and else 0.
KERNEL unite_segments(INPUT(image), int2 size, global int* parents, int corners) {
  const int2 words = size_in_words(size);
  const Forest forest = {parents, words.x * words.y};
  const uint rightmost = 1;
  const uint leftmost = 1u << 31;
  FOR_EACH_SPAN (word, y, words) {
    const uint bits = word_at(PASS(image), size.x, word, y);
    FOR_EACH_SEGMENT(segment, bits) {
      const int id = segment_id(y * words.x + word, bits, segment);
      const uint above = segment | segment << corners | segment >> corners;
      unite_with_word(forest, id, PASS(image), size, word, y - 1, above);
      if (segment & leftmost) unite_with_word(forest, id, PASS(image), size, word - 1, y, rightmost);
      if (!corners) continue;
      if (segment & leftmost) unite_with_word(forest, id, PASS(image), size, word - 1, y - 1, rightmost);
      if (segment & rightmost) unite_with_word(forest, id, PASS(image), size, word + 1, y - 1, leftmost);
    }
  }
}
