// Spreads seeds through a mask of bits, a word at a time, for the CPU schedule. First each strip does so
// within its own rows. Then, with `strips` given, a single work-item goes on across the strips' borders.
//
// `waiting` holds the words that have gained ink and not yet passed it on. A word can gain at most 16 runs of
// it.

typedef struct {
  global const uchar* mask;
  global uchar* reached;
  long mask_stride, reached_stride;
  int words;
  // The pixels of a row's last word.
  uint last_pixels;
  global int2* top;
} Flood;

// The runs of `mask` that hold a seed.
INLINE uint whole_runs(uint seeds, uint mask) {
  // The carry of a sum runs to the left.
  uint runs = (((mask + seeds) ^ mask) & mask) | seeds;
  UNROLL for (int by = 1; by < 32; by *= 2) {
    runs |= (runs >> by) & mask;
    mask &= mask >> by;
  }
  return runs;
}

INLINE void touch(Flood* flood, int word, int y, uint pixels) {
  uint mask = ((global const uint*)(flood->mask + y * flood->mask_stride))[word];
  if (word == flood->words - 1) mask &= flood->last_pixels;
  global uint* reached = (global uint*)(flood->reached + y * flood->reached_stride) + word;
  const uint fresh = pixels & mask & ~*reached;
  if (fresh == 0) return;
  *reached |= whole_runs(fresh, mask);
  *flood->top++ = (int2)(word, y);
}

// Passes on the ink of the waiting words, within the rows from `first` to before `end`.
INLINE void spread(Flood* flood, global int2* waiting, int first, int end, int corners) {
  while (flood->top != waiting) {
    const int2 at = *--flood->top;
    const uint ink = ((global const uint*)(flood->reached + at.y * flood->reached_stride))[at.x];
    const uint wide = ink | ink << corners | ink >> corners;
    if (at.y > first) touch(flood, at.x, at.y - 1, wide);
    if (at.y + 1 < end) touch(flood, at.x, at.y + 1, wide);
    if ((ink & 0x80000001u) == 0) continue;
    _Pragma("nounroll") for (int y = MAX(at.y - corners, first); y < MIN(at.y + corners + 1, end); ++y) {
      if (ink >> 31 && at.x > 0) touch(flood, at.x - 1, y, 1);
      if (ink << 31 && at.x + 1 < flood->words) touch(flood, at.x + 1, y, 1u << 31);
    }
  }
}

KERNEL flood_words(INPUT(mask), INPUT(seeds), int2 size, int corners, int strips, global int2* waiting,
                   OUTPUT(reached)) {
  const int words = (size.x + 31) >> 5;
  const int first = strip_start(get_global_id(0), size.y);
  const int end = strip_start(get_global_id(0) + 1, size.y);
  // With room for a word that waits without having gained.
  waiting += (size_t)first * words * 16 + get_global_id(0);
  Flood flood = {ROW(mask, 0), ROW(reached, 0),       (int)mask_at.s1, (int)reached_at.s1,
                 words,        ~0u << (-size.x & 31), waiting};
  // The strips take all their rows, and the last launch the two at each border.
  const int rounds = strips == 0 ? end - first : 2 * (strips - 1);
  for (int round = 0; round < rounds; ++round) {
    const int y = strips == 0 ? first + round : (int)((long)(round / 2 + 1) * size.y / strips) - round % 2;
    global const uint* sources = (global const uint*)(strips == 0 ? ROW(seeds, y) : ROW(reached, y));
    for (int word = 0; word < words; ++word) {
      if (sources[word] == 0) continue;
      if (strips == 0) {
        touch(&flood, word, y, sources[word]);
      } else {
        *flood.top++ = (int2)(word, y);
      }
      spread(&flood, waiting, first, end, corners);
    }
  }
}
