// Components as a union-find forest. Its nodes are segments: runs of ink within one word. A segment's id is
// 16 times its word's index plus its place in the word, and a root is the least id of its tree.

typedef struct {
  volatile global int* parents;
  int words;
} Forest;

// The first segments of all words lie together, so that memory for the rare later ones stays untouched.
INLINE size_t slot(Forest forest, int id) {
  return (size_t)(id & 15) * forest.words + (id >> 4);
}

// Work-items read and replace parents while others do. A volatile word is atomic on CPUs and on NVIDIA's
// GPUs, and much faster there than the only way that OpenCL C 1.2 has to say so.
#if defined(CLANG_ON_CPU) || defined(__NV_CL_C_VERSION)
#define PARENT_OF(forest, id) forest.parents[slot(forest, id)]
#define SET_PARENT(forest, id, parent) (PARENT_OF(forest, id) = parent)
#else
#define PARENT_OF(forest, id) atomic_or(forest.parents + slot(forest, id), 0)
#define SET_PARENT(forest, id, parent) atomic_xchg(forest.parents + slot(forest, id), parent)
#endif

// Halves the path on its way. Whichever work-item's store lands, it names an ancestor.
static int root_of(Forest forest, int id) {
  for (int parent = PARENT_OF(forest, id); parent != id;) {
    const int grandparent = PARENT_OF(forest, parent);
    if (grandparent != parent) SET_PARENT(forest, id, grandparent);
    id = parent;
    parent = grandparent;
  }
  return id;
}

INLINE uint word_at(INPUT(image), int width, int word, int y) {
  if (y < 0 || word < 0 || word * 32 >= width) return 0;
  return ((global const uint*)ROW(image, y))[word] & ~0u << MAX(word * 32 + 32 - width, 0);
}

INLINE uint rightmost_segment(uint bits) {
  return bits & ~(bits + (bits & -bits));
}

// Of the segment of `bits` that holds the rightmost pixel of `part`.
INLINE int segment_id(int index, uint bits, uint part) {
  return 16 * index + popcount(bits & ~(bits >> 1) & (part | -part)) - 1;
}

#define FOR_EACH_SEGMENT(segment, bits) \
  for (uint rest = bits, segment; (segment = rightmost_segment(rest)) != 0; rest ^= segment)

// The kernels take one word at a time.
INLINE int2 size_in_words(int2 size) {
  return (int2)((size.x + 31) >> 5, size.y);
}

// A root's tally is its area, and this bit if it holds a seed.
#define SEEDED 0x80000000u
