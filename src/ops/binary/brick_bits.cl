// Pixel (x, y) is the OR of a window whose top left is at `origin + (x, y)`: all of `reach.x + 1` columns,
// and of the `reach.y + 1` rows every `step`th and the last. Erosion is that between two inversions by
// `flip`. `outside` is what lies beyond the image after the first inversion. A window is WIDE from 33 columns
// on. Each schedule first combines the rows of RUN windows, one below the other, into as many lines. Tall
// windows all share their middle, and differ only in how far they go above and below it.

// On a CPU neighbouring words of a line, and on a GPU one word of eight lines.
#if SCHEDULE_CPU
typedef uint16 Columns;
#define LINES global uint*
#define LINE_WORDS(p) LOAD(uint, p)
#else
typedef uint8 Columns;
#define LINES local uint*
#define LINE_WORDS(p)                                                                         \
  (uint8)((p)[0], (p)[PITCH], (p)[2 * PITCH], (p)[3 * PITCH], (p)[4 * PITCH], (p)[5 * PITCH], \
          (p)[6 * PITCH], (p)[7 * PITCH])
#endif

// The 32 pixels from place `shift` of a word on.
INLINE Columns funnel(Columns word, Columns next, uint shift) {
  return word << shift | next >> 1 >> (31 - shift);
}

// Of word `i`, counted from the one where the windows start at `shift`.
INLINE uint shared_part(int i, uint shift, int reach) {
  return (i == 1 ? ~0u >> shift : ~0u) & (i == (shift + reach) >> 5 ? ~(~0u >> ((shift + reach) & 31)) : ~0u);
}

// The first window starts at place `shift` of the line's first word.
INLINE Columns combine_columns(LINES line, uint shift, int reach) {
  Columns bits = funnel(LINE_WORDS(line), LINE_WORDS(line + 1), shift);
#if WIDE
  // A word's windows share all but their first and last 32 columns. Ink in the first counts for the pixels up
  // to it, and ink in the last for those from it on.
  const int far = (shift + reach) >> 5;
  Columns shared = (LINE_WORDS(line + 1) & shared_part(1, shift, reach)) |
                   (LINE_WORDS(line + far) & shared_part(far, shift, reach));
  _Pragma("nounroll") for (int i = 2; i < far; ++i) shared |= LINE_WORDS(line + i);
  Columns last = funnel(LINE_WORDS(line + far), LINE_WORDS(line + far + 1), (shift + reach) & 31);
  UNROLL for (uint by = 1; by < 32; by *= 2) last |= last >> by;
  return shared != 0 ? (Columns)(~0u) : bits | -bits | last;
#else
  Columns next = funnel(LINE_WORDS(line + 1), LINE_WORDS(line + 2), shift);
  for (int covered = 1; covered <= reach; covered *= 2) {
    const uint by = MIN(covered, reach + 1 - covered);
    bits |= bits << by | next >> (32 - by);
    next |= next << by;
  }
  return bits;
#endif
}

#define BRICK_PARAMETERS                                                                                 \
  INPUT(image), int2 size, int2 origin, int2 reach, int step, uint flip, uint outside, int2 target_size, \
      OUTPUT(target)
