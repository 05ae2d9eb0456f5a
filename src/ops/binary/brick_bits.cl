// Pixel (x, y) is the OR of a window whose top left is at `origin + (x, y)`: all of `reach.x + 1` columns,
// and of the `reach.y + 1` rows every `step`th and the last. Erosion is that between two inversions by
// `flip`. `outside` is what lies beyond the image after the first inversion. A window is WIDE from 33 columns
// on.

typedef VEC(uint) Words;

#define FOR_EACH_TAP(y, top, reach, step, height)                                  \
  for (int tap = 0, y; y = top + MIN(tap, reach), tap < reach + step; tap += step) \
    if (y >= 0 && y < height)

// The 32 pixels from place `shift` of a word on.
INLINE Words funnel(Words word, Words next, uint shift) {
  return word << shift | next >> 1 >> (31 - shift);
}

// `a` to `c` are the words that the windows lie in, and the first starts at `shift`.
INLINE Words narrow_windows(Words a, Words b, Words c, uint shift, int reach) {
  Words bits = funnel(a, b, shift);
  Words next = funnel(b, c, shift);
  for (int covered = 1; covered <= reach; covered *= 2) {
    const uint by = MIN(covered, reach + 1 - covered);
    bits |= bits << by | next >> (32 - by);
    next |= next << by;
  }
  return bits;
}

// A word's windows share all but their first and last 32 columns. Ink in the first counts for the pixels up
// to it, and ink in the last for those from it on.
INLINE Words wide_windows(Words first, Words shared, Words last) {
  UNROLL for (uint by = 1; by < 32; by *= 2) last |= last >> by;
  return shared != 0 ? SPLAT(uint, ~0u) : first | -first | last;
}

// Of word `i`, counted from the one where the windows start at `shift`.
INLINE uint shared_part(int i, uint shift, int reach) {
  return (i == 1 ? ~0u >> shift : ~0u) & (i == (shift + reach) >> 5 ? ~(~0u >> ((shift + reach) & 31)) : ~0u);
}

#define BRICK_PARAMETERS                                                                                 \
  INPUT(image), int2 size, int2 origin, int2 reach, int step, uint flip, uint outside, int2 target_size, \
      OUTPUT(target)

#if SCHEDULE_CPU

// A work-item combines the window's rows in a line of `scratch`, which has all the words that the windows
// meet.
KERNEL brick_bits(BRICK_PARAMETERS, global uint* scratch, int pitch) {
  const int first = (int)image_at.s3;
  const int start = (first + origin.x) >> 5;
  const uint shift = (first + origin.x) & 31;
  const int last = words_in(first + size.x) - 1;
  const uint before_first = ~(~0u >> first);
  const uint past_last = ~0u >> 1 >> ((first + size.x - 1) & 31);
  global uint* windows = scratch + pitch * get_global_id(0);
  global uint* line = windows - start;
  for (int i = 0; i < pitch; ++i) windows[i] = outside;
  const int end = strip_start(get_global_id(0) + 1, target_size.y);
  for (int y = strip_start(get_global_id(0), target_size.y); y < end; ++y) {
    const int top = origin.y + y;
    const uint beyond = top < 0 || top + reach.y >= size.y ? outside : 0;
    // Two vectors a round halve the cost of the taps' loop.
    for (int word = 0; word <= last; word += 2 * LANES) {
      Words a = beyond;
      Words b = beyond;
      FOR_EACH_TAP(row, top, reach.y, step, size.y) {
        a |= LOAD(uint, ROW(image, row) + 4 * word) ^ flip;
        b |= LOAD(uint, ROW(image, row) + 4 * (word + LANES)) ^ flip;
      }
      STORE(uint, line + word, a);
      STORE(uint, line + word + LANES, b);
    }
    line[0] = (line[0] & ~before_first) | (outside & before_first);
    line[last] = (line[last] & ~past_last) | (outside & past_last);
    UNROLL for (int i = 0; i < 2; ++i) STORE(uint, line + last + 1 + i * LANES, SPLAT(uint, outside));

    for (int word = 0; word < words_in(target_size.x); word += LANES) {
#define WORDS_AT(i) LOAD(uint, windows + word + (i))
#if WIDE
      const int far = (shift + reach.x) >> 5;
      Words shared =
          WORDS_AT(1) & shared_part(1, shift, reach.x) | WORDS_AT(far) & shared_part(far, shift, reach.x);
      _Pragma("nounroll") for (int i = 2; i < far; ++i) shared |= WORDS_AT(i);
      const Words bits = wide_windows(funnel(WORDS_AT(0), WORDS_AT(1), shift), shared,
                                      funnel(WORDS_AT(far), WORDS_AT(far + 1), (shift + reach.x) & 31));
#else
      const Words bits = narrow_windows(WORDS_AT(0), WORDS_AT(1), WORDS_AT(2), shift, reach.x);
#endif
      store_words(ROW(target, y), word, target_size.x, bits ^ flip);
    }
  }
}

#else

// `count` words from `word` on, with the window's rows combined.
INLINE void fetch(INPUT(image), int2 size, int word, int top, int reach, int step, uint flip, uint outside,
                  int count, uint* words) {
  const int first = (int)image_at.s3;
  const int last = words_in(first + size.x) - 1;
  const uint beyond = top < 0 || top + reach >= size.y ? outside : 0;
  UNROLL for (int i = 0; i < count; ++i) words[i] = beyond;
  FOR_EACH_TAP(y, top, reach, step, size.y) {
    global const uint* row = (global const uint*)ROW(image, y) + word;
    UNROLL for (int i = 0; i < count; ++i) if ((uint)(word + i) <= last) words[i] |= row[i] ^ flip;
  }
  const uint past_last = ~0u >> 1 >> ((first + size.x - 1) & 31);
  UNROLL for (int i = 0; i < count; ++i) {
    uint others = word + i == 0 ? ~(~0u >> first) : 0;
    if (word + i == last) others |= past_last;
    if ((uint)(word + i) > last) others = ~0u;
    words[i] = (words[i] & ~others) | (outside & others);
  }
}

KERNEL brick_bits(BRICK_PARAMETERS) {
  const uint shift = ((int)image_at.s3 + origin.x) & 31;
  const int2 words = (int2)(words_in(target_size.x), target_size.y);
  FOR_EACH_SPAN (word, y, words) {
    const int start = word + (((int)image_at.s3 + origin.x) >> 5);
#define FETCH(i, count, into)                                                                             \
  fetch(PASS(image), size, start + (i), origin.y + y, WIDE ? 0 : reach.y, WIDE ? 1 : step, flip, outside, \
        count, into)
#define WORDS_AT(from) JOIN(vload, LANES)(0, from)
    uint near[LANES + 2];
#if WIDE
    // The words pass through `near` one by one.
    const int far = (shift + reach.x) >> 5;
    FETCH(0, LANES + 1, near);
    const Words first = funnel(WORDS_AT(near), WORDS_AT(near + 1), shift);
    Words shared = 0;
    for (int i = 1; i <= far; ++i) {
      UNROLL for (int k = 0; k < LANES; ++k) near[k] = near[k + 1];
      FETCH(i + LANES, 1, near + LANES);
      shared |= WORDS_AT(near) & shared_part(i, shift, reach.x);
    }
    const Words bits =
        wide_windows(first, shared, funnel(WORDS_AT(near), WORDS_AT(near + 1), (shift + reach.x) & 31));
#else
    FETCH(0, LANES + 2, near);
    const Words bits = narrow_windows(WORDS_AT(near), WORDS_AT(near + 1), WORDS_AT(near + 2), shift, reach.x);
#endif
    store_words(ROW(target, y), word, target_size.x, bits ^ flip);
  }
}

#endif
