// Keeps the components that hold a seed, and whose area is from `areas.s0` to `areas.s1`.
KERNEL pick_components(INPUT(image), int2 size, global int* parents, global const uint* tallies, uint2 areas,
                       OUTPUT(target)) {
  const int2 words = size_in_words(size);
  const Forest forest = {parents, words.x * words.y};
  FOR_EACH_SPAN (word, y, words) {
    const uint bits = word_at(PASS(image), size.x, word, y);
    uint picked = 0;
    FOR_EACH_SEGMENT(segment, bits) {
      const uint tally =
          tallies[slot(forest, root_of(forest, segment_id(y * words.x + word, bits, segment)))];
      if (tally >= (SEEDED | areas.s0) && tally <= (SEEDED | areas.s1)) picked |= segment;
    }
    ((global uint*)ROW(target, y))[word] = picked;
  }
}
