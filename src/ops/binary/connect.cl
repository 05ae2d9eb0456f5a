// Finds components and picks among them, in four launches. They are one kernel because a CPU driver takes
// longer to compile a program than to run all of these.

enum { PLANT, UNITE, TALLY, PICK };

// A root's tally is its area, and this bit if it holds a seed.
#define SEEDED 0x80000000u

static void unite(Forest forest, int a, int b) {
  for (;;) {
    a = root_of(forest, a);
    b = root_of(forest, b);
    const int later = max(a, b);
    if (a == b || atomic_cmpxchg(forest.parents + slot(forest, later), later, min(a, b)) == later) return;
  }
}

// With each segment of `bits` that has a pixel in `touched`.
static void unite_all(Forest forest, int id, int index, uint bits, uint touched) {
  FOR_EACH_SEGMENT(part, bits & touched) unite(forest, id, segment_id(index, bits, part));
}

KERNEL connect(int stage, INPUT(image), INPUT(seeds), int2 size, int corners, uint2 areas,
               global int* parents, global uint* tallies, OUTPUT(target)) {
  const int2 words = (int2)((size.x + 31) >> 5, size.y);
  const Forest forest = {parents, words.x * words.y};
  FOR_EACH_SPAN (word, y, words) {
    const int index = y * words.x + word;
    const uint bits = word_at(PASS(image), size.x, word, y);
    uint picked = 0;
    FOR_EACH_SEGMENT(segment, bits) {
      const int id = segment_id(index, bits, segment);
      if (stage == PLANT) {
        parents[slot(forest, id)] = id;
        tallies[slot(forest, id)] = 0;
      } else if (stage == UNITE) {
#define UNITE_WITH(right, down, touched)                \
  unite_all(forest, id, index + down * words.x + right, \
            word_at(PASS(image), size.x, word + right, y + down), touched)
        UNITE_WITH(0, -1, segment | segment << corners | segment >> corners);
        if (segment >> 31) UNITE_WITH(-1, 0, 1);
        if (segment >> 31 & corners) UNITE_WITH(-1, -1, 1);
        if (segment & corners) UNITE_WITH(1, -1, 1u << 31);
      } else {
        global uint* tally = tallies + slot(forest, root_of(forest, id));
        if (stage == TALLY) {
          atomic_add(tally, popcount(segment));
          if (segment & ((global const uint*)ROW(seeds, y))[word]) atomic_or(tally, SEEDED);
        } else if (*tally >= (SEEDED | areas.s0) && *tally <= (SEEDED | areas.s1)) {
          picked |= segment;
        }
      }
    }
    if (stage == PICK) ((global uint*)ROW(target, y))[word] = picked;
  }
}
