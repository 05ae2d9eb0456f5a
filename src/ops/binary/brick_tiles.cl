// The GPU schedule of brick_bits.cl. A group makes `tile` words of RUN rows, whose windows meet no more than
// PITCH. Windows are SHORT, TALL or neither, in separate programs since together they take too many
// registers.

// No loop at all in a group as wide as a line, where the compiler would fill the registers with what it
// hoists.
#define FOR_EACH_WORD(at, count)                                                                   \
  for (int round = 0, at = get_local_id(0); round < PITCH / GROUP_SIZE; ++round, at += GROUP_SIZE) \
    if (at < (count))

// The bits of a word that are pixels of a row from `first` up to `end`.
INLINE uint pixels_among(int word, int first, int end) {
#define FROM_BIT(bit) ((bit) >= 32 ? 0 : ~0u >> MAX(bit, 0))
  return FROM_BIT(first - 32 * word) & ~FROM_BIT(end - 32 * word);
}

// For one word of each line, of which only `pixels` come from the image.
INLINE void combine_rows(LINES lines, uint pixels, global const uchar* column, int stride, int height,
                         int top, int reach, int step, uint flip, uint outside) {
#define WORD_IN_ROW(y) (*(global const uint*)(column + (long)(int)(y)*stride) ^ flip)
// Behind branches, each load would wait for the one before.
#define WORD_OR_OUTSIDE(y) \
  bitselect(outside, WORD_IN_ROW(MAX(MIN(y, height - 1), 0)), -(uint)((uint)(y) < height))
#define MASKED(word) bitselect(outside, word, pixels)
#if SHORT
  uint loaded[2 * RUN - 2];
  UNROLL for (int i = 0; i < 2 * RUN - 2; ++i) loaded[i] = WORD_OR_OUTSIDE(top + MIN(i, RUN - 1 + reach));
  _Pragma("nounroll") for (int tap = 0; tap < reach; ++tap) {
    UNROLL for (int i = 0; i + 1 < 2 * RUN - 2; ++i) loaded[i] |= loaded[i + 1];
  }
  UNROLL for (int i = 0; i < RUN; ++i) lines[i * PITCH] = MASKED(loaded[i]);
#elif TALL
#define BATCH_ROWS (RUN < 16 ? RUN : 16)
  uint above = top + RUN - 1 < 0 || top + reach >= height ? outside : 0;
  const int last = MIN(top + reach, height - 1);
  for (int y = MAX(top + RUN - 1, 0); y <= last; y += BATCH_ROWS) {
    UNROLL for (int i = 0; i < BATCH_ROWS; ++i) above |= WORD_IN_ROW(MIN(y + i, last));
  }
  // Unrolled whole, these would leave registers for few groups.
#define IN_BATCHES(i)                                                    \
  _Pragma("nounroll") for (int done = 0; done < RUN; done += BATCH_ROWS) \
      UNROLL for (int k = 0, i = done; k < BATCH_ROWS; ++k, ++i)
  IN_BATCHES(i) lines[(RUN - 1 - i) * PITCH] = MASKED(above |= WORD_OR_OUTSIDE(top + RUN - 1 - i));
  uint below = 0;
  IN_BATCHES(i) lines[i * PITCH] |= MASKED(below |= WORD_OR_OUTSIDE(top + reach + i));
#else
  uint rows[RUN];
  UNROLL for (int i = 0; i < RUN; ++i) rows[i] = WORD_OR_OUTSIDE(top + reach + i);
  _Pragma("nounroll") for (int y = top; y < top + reach; y += step) {
    UNROLL for (int i = 0; i < RUN; ++i) rows[i] |= WORD_OR_OUTSIDE(y + i);
  }
  UNROLL for (int i = 0; i < RUN; ++i) lines[i * PITCH] = MASKED(rows[i]);
#endif
}

KERNEL brick_bits(BRICK_PARAMETERS, int tile) {
  local uint lines[RUN * PITCH];
  const int first = (int)image_at.s3;
  const int left = get_group_id(1) * tile;
  const int y = get_group_id(0) * RUN;
  const int words = MIN(tile, words_in(target_size.x) - left);
  FOR_EACH_WORD (at, words + words_in(reach.x) + 2) {
    const int word = left + at + ((first + origin.x) >> 5);
    combine_rows(lines + at, pixels_among(word, first, first + size.x),
                 ROW(image, 0) + 4 * CLAMP(word, 0, words_in(first + size.x) - 1), image_at.s1, size.y,
                 origin.y + y, reach.y, step, flip, outside);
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
