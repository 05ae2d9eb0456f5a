// The CPU schedule of brick_bits.cl. A work-item's lines in `scratch` have all the words that the windows
// meet.

// Sets `line` to the OR of the rows, and of `others` unless that is null. All count words as the image does.
INLINE void combine_rows(LINES line, LINES others, INPUT(image), int words, int height, int top, int reach,
                         int step, uint flip, uint outside) {
  const uint beyond = top < 0 || top + reach >= height ? outside : 0;
  // Two vectors a round halve the cost of the taps' loop.
  for (int word = 0; word < words; word += 2 * LANES) {
    Columns a = beyond;
    Columns b = beyond;
    if (others) {
      a |= LINE_WORDS(others + word);
      b |= LINE_WORDS(others + word + LANES);
    }
    for (int tap = 0; tap < reach + step; tap += step) {
      const int y = top + MIN(tap, reach);
      if (y < 0 || y >= height) continue;
      a |= LOAD(uint, ROW(image, y) + 4 * word) ^ flip;
      b |= LOAD(uint, ROW(image, y) + 4 * (word + LANES)) ^ flip;
    }
    STORE(uint, line + word, a);
    STORE(uint, line + word + LANES, b);
  }
}

KERNEL brick_bits(BRICK_PARAMETERS, global uint* scratch, int pitch) {
  const int first = (int)image_at.s3;
  const int start = (first + origin.x) >> 5;
  const int words = words_in(first + size.x);
  const uint before_first = ~(~0u >> first);
  const uint past_last = ~0u >> 1 >> ((first + size.x - 1) & 31);
  // After the line itself, what tall windows have below their middle, and then each one's upper part.
  global uint* windows = scratch + (size_t)(2 + RUN) * pitch * get_global_id(0);
  LINES line = windows - start;
  LINES below = line + pitch;
#define UPPER_PART(i) (line + (2 + (i)) * pitch)
#define COMBINE(to, others, top, reach, step) \
  combine_rows(to, others, PASS(image), words, size.y, top, reach, step, flip, outside)
  for (int i = 0; i < pitch; ++i) windows[i] = outside;
  const int run = step == 1 && reach.y >= 15 ? MIN(reach.y + 1, RUN) : 1;
  const int end = strip_start(get_global_id(0) + 1, target_size.y);
  for (int y = strip_start(get_global_id(0), target_size.y), i = 0; y < end;
       ++y, i = i + 1 < run ? i + 1 : 0) {
    const int top = origin.y + y;
    if (run == 1) {
      COMBINE(line, 0, top, reach.y, step);
    } else {
      if (i == 0) {
        COMBINE(UPPER_PART(run - 1), 0, top + run - 1, reach.y - run + 1, 1);
        for (int k = run - 2; k >= 0; --k) COMBINE(UPPER_PART(k), UPPER_PART(k + 1), top + k, 0, 1);
      }
      COMBINE(below, i == 0 ? 0 : below, top + reach.y, 0, 1);
      for (int word = 0; word < words; word += LANES)
        STORE(uint, line + word, LINE_WORDS(UPPER_PART(i) + word) | LINE_WORDS(below + word));
    }
    line[0] = (line[0] & ~before_first) | (outside & before_first);
    line[words - 1] = (line[words - 1] & ~past_last) | (outside & past_last);
    UNROLL for (int k = 0; k < 2; ++k) STORE(uint, line + words + k * LANES, SPLAT(uint, outside));

    for (int word = 0; word < words_in(target_size.x); word += LANES)
      store_words(ROW(target, y), word, target_size.x,
                  combine_columns(windows + word, (first + origin.x) & 31, reach.x) ^ flip);
  }
}
