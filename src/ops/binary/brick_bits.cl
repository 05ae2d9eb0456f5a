// Pixel (x, y) is the OR of a window whose top left is at `origin + (x, y)`: all of `reach.x + 1` columns,
// and of the `reach.y + 1` rows every `step`th and the last. Erosion is that between two inversions by
// `flip`. `outside` is what lies beyond the image after the first inversion. A window is WIDE from 33 columns
// on. The windows' rows are combined first, for RUN rows of the result at a time, into as many lines.

typedef VEC(uint) Words;

// A GPU has a program for each way of combining rows, since together they take too many registers.
#if SCHEDULE_CPU
#define SHORT 0
#define TALL (step == 1 && reach >= RUN - 1)
#endif

// The second step takes Columns: on a CPU neighbouring words of a line, and on a GPU one word of eight lines.
#if SCHEDULE_CPU
typedef Words Columns;
#define LINES global uint*
#define LINE_WORDS(p) LOAD(uint, p)
#define SET_LINE_WORDS(p, words) STORE(uint, p, words)
#define ROWS_AT_ONCE 4
#else
typedef uint8 Columns;
#define LINES local uint*
#define LINE_WORDS(p) word_of_lines(p)
#define SET_LINE_WORDS(p, words) (*(p) = (words))
#define ROWS_AT_ONCE 8

INLINE Columns word_of_lines(LINES first) {
  uint words[8];
  UNROLL for (int i = 0; i < 8; ++i) words[i] = first[i * PITCH];
  return vload8(0, words);
}
#endif

// The bits of these words that are pixels of a row from `first` up to `end`.
INLINE Words pixels_among(int word, int first, int end) {
  const VEC(int) start = (word + LANE_NUMBERS) * 32;
#define FROM_BIT(bit) \
  ((bit) >= 32 ? SPLAT(uint, 0) : SPLAT(uint, ~0u) >> CONVERT(uint, MAX(bit, SPLAT(int, 0))))
  return FROM_BIT(first - start) & ~FROM_BIT(end - start);
}

INLINE void combine_rows(global const uchar* column, int stride, int height, Words pixels, int top, int reach,
                         int step, uint flip, uint outside, LINES lines, int pitch) {
#define WORDS_IN_ROW(y) (LOAD(uint, column + (long)(int)(y)*stride) ^ flip)
#if SCHEDULE_CPU
#define WORDS_OR_OUTSIDE(y) ((uint)(y) < height ? WORDS_IN_ROW(y) : SPLAT(uint, outside))
#else
// Behind branches, each load would wait for the one before.
#define WORDS_OR_OUTSIDE(y) \
  bitselect(outside, WORDS_IN_ROW(MAX(MIN(y, height - 1), 0)), -(uint)((uint)(y) < height))
#endif
#define SET_LINE(i, words) SET_LINE_WORDS(lines + (i)*pitch, ((words)&pixels) | (outside & ~pixels))
  if (SHORT) {
    Words rows[2 * RUN - 2];
    UNROLL for (int i = 0; i < 2 * RUN - 2; ++i) rows[i] = WORDS_OR_OUTSIDE(top + MIN(i, RUN - 1 + reach));
    _Pragma("nounroll") for (int tap = 0; tap < reach; ++tap) {
      UNROLL for (int i = 0; i + 1 < 2 * RUN - 2; ++i) rows[i] |= rows[i + 1];
    }
    UNROLL for (int i = 0; i < RUN; ++i) SET_LINE(i, rows[i]);
    return;
  }
  if (!TALL) {
    for (int first = 0; first < RUN; first += ROWS_AT_ONCE) {
      Words rows[ROWS_AT_ONCE];
      UNROLL for (int i = 0; i < ROWS_AT_ONCE; ++i) rows[i] = WORDS_OR_OUTSIDE(top + first + reach + i);
      _Pragma("nounroll") for (int y = top + first; y < top + first + reach; y += step) {
        UNROLL for (int i = 0; i < ROWS_AT_ONCE; ++i) rows[i] |= WORDS_OR_OUTSIDE(y + i);
      }
      UNROLL for (int i = 0; i < ROWS_AT_ONCE; ++i) SET_LINE(first + i, rows[i]);
    }
    return;
  }
  // Tall windows all share their middle, and differ in how far they go above and below it.
  Words above = top + RUN - 1 < 0 || top + reach >= height ? outside : 0;
  const int last = MIN(top + reach, height - 1);
  for (int y = MAX(top + RUN - 1, 0); y <= last; y += 2 * ROWS_AT_ONCE) {
    UNROLL for (int i = 0; i < 2 * ROWS_AT_ONCE; ++i) above |= WORDS_IN_ROW(MIN(y + i, last));
  }
  Words rows[RUN];
  rows[RUN - 1] = above;
  UNROLL_ON_GPU for (int i = RUN - 2; i >= 0; --i) rows[i] = above |= WORDS_OR_OUTSIDE(top + i);
  Words below = 0;
  UNROLL_ON_GPU for (int i = 0; i < RUN; ++i) {
    below |= WORDS_OR_OUTSIDE(top + reach + i);
    SET_LINE(i, rows[i] | below);
  }
}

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
// From word `word` of the image, for the result's rows from `y` on.
#define COMBINE_ROWS(word, loaded, y, lines, pitch)                                                          \
  combine_rows(ROW(image, 0) + 4 * (loaded), image_at.s1, size.y, pixels_among(word, first, first + size.x), \
               origin.y + (y), reach.y, step, flip, outside, lines, pitch)

#if SCHEDULE_CPU

// A work-item's lines in `scratch` have all the words that the windows meet.
KERNEL brick_bits(BRICK_PARAMETERS, global uint* scratch, int pitch) {
  const int first = (int)image_at.s3;
  global uint* lines = scratch + (size_t)RUN * pitch * get_global_id(0);
  for (int i = 0; i < RUN * pitch; ++i) lines[i] = outside;
  const int runs = (target_size.y + RUN - 1) / RUN;
  const int end = strip_start(get_global_id(0) + 1, runs) * RUN;
  for (int y = strip_start(get_global_id(0), runs) * RUN; y < end; y += RUN) {
    for (int word = 0; word < words_in(first + size.x); word += LANES)
      COMBINE_ROWS(word, word, y, lines + word - ((first + origin.x) >> 5), pitch);
    for (int i = 0; i < MIN(RUN, target_size.y - y); ++i) {
      for (int word = 0; word < words_in(target_size.x); word += LANES) {
        const Words bits = combine_columns(lines + i * pitch + word, (first + origin.x) & 31, reach.x);
        store_words(ROW(target, y + i), word, target_size.x, bits ^ flip);
      }
    }
  }
}

#else

// No loop at all in a group as wide as a line, where the compiler would fill the registers with what it
// hoists.
#define FOR_EACH_WORD(at, count)                                                                   \
  for (int round = 0, at = get_local_id(0); round < PITCH / GROUP_SIZE; ++round, at += GROUP_SIZE) \
    if (at < (count))

// A group makes `tile` words of RUN rows, whose windows meet no more than PITCH.
KERNEL brick_bits(BRICK_PARAMETERS, int tile) {
  local uint lines[RUN * PITCH];
  const int first = (int)image_at.s3;
  const int left = get_group_id(1) * tile;
  const int y = get_group_id(0) * RUN;
  const int words = MIN(tile, words_in(target_size.x) - left);
  FOR_EACH_WORD (at, words + words_in(reach.x) + 2) {
    const int word = left + at + ((first + origin.x) >> 5);
    COMBINE_ROWS(word, CLAMP(word, 0, words_in(first + size.x) - 1), y, lines + at, PITCH);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_WORD (at, words) {
    _Pragma("nounroll") for (int line = 0; line < RUN; line += 8) {
      Columns bits = (combine_columns(lines + line * PITCH + at, (first + origin.x) & 31, reach.x) ^ flip) &
                     pixels_among(left + at, 0, target_size.x);
      UNROLL for (int i = 0; i < 8; ++i) {
        if (y + line + i < target_size.y)
          ((global uint*)ROW(target, y + line + i))[left + at] = LANE(uint, bits, i);
      }
    }
  }
}

#endif
