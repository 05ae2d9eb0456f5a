// The GPU schedule of brick_bits.cl. A group makes a tile of `tile` words in each of RUN rows. It first ORs
// the window's rows together into lines of local memory, which are PITCH words long, and then ORs along those
// lines.
//
// There are three ways to combine the rows: for a SHORT window, a TALL one, and the rest. Each is a program
// of its own, because together they would take too many registers.

// Shares `count` words among the group. In a group as wide as a line this compiles to no loop at all, which
// matters because the compiler would fill the registers with values that it hoists out of one.
#define FOR_EACH_WORD(at, count)                                                                   \
  for (int round = 0, at = get_local_id(0); round < PITCH / GROUP_SIZE; ++round, at += GROUP_SIZE) \
    if (at < (count))

// A word's bits from this one on, counted from the left.
INLINE uint bits_from(int bit) {
  return bit >= 32 ? 0 : ~0u >> MAX(bit, 0);
}

// The bits of a word that are pixels of a row from `first` up to `end`.
INLINE uint pixels_among(int word, int first, int end) {
  return bits_from(first - 32 * word) & ~bits_from(end - 32 * word);
}

// The same word in every row of the image. Its address in row 0 is passed beside this as `words`: inside a
// struct, Clang would no longer see that the image is only read.
typedef struct {
  int stride, height;
  // Which of the word's bits are pixels of the image.
  uint pixels;
  uint flip, outside;
} WordColumn;

INLINE uint word_in_row(global const uchar* words, WordColumn column, int y) {
  return *(global const uint*)(words + (long)y * column.stride) ^ column.flip;
}

// For any `y`. It has no branch, behind which each load would wait for the one before.
INLINE uint word_or_outside(global const uchar* words, WordColumn column, int y) {
  const uint nearest = word_in_row(words, column, MAX(MIN(y, column.height - 1), 0));
  return bitselect(column.outside, nearest, -(uint)((uint)y < column.height));
}

INLINE uint only_pixels(WordColumn column, uint word) {
  return bitselect(column.outside, word, column.pixels);
}

// Sets one word of each line i to the OR of the rows from `top + i` to `top + i + reach`.
INLINE void combine_rows(LINES lines, global const uchar* words, WordColumn column, int top, int reach,
                         int step) {
#if SHORT
  // All the rows fit in registers, and each round ORs every one with the next.
  uint loaded[2 * RUN - 2];
  UNROLL for (int i = 0; i < 2 * RUN - 2; ++i) {
    loaded[i] = word_or_outside(words, column, top + MIN(i, RUN - 1 + reach));
  }
  _Pragma("nounroll") for (int tap = 0; tap < reach; ++tap) {
    UNROLL for (int i = 0; i + 1 < 2 * RUN - 2; ++i) loaded[i] |= loaded[i + 1];
  }
  UNROLL for (int i = 0; i < RUN; ++i) lines[i * PITCH] = only_pixels(column, loaded[i]);
#elif TALL
  // All the windows share their middle rows, which are combined once. Each line then adds its own rows above
  // and below those. The loops go in batches, because unrolled whole they would leave registers for few
  // groups.
#define BATCH_ROWS (RUN < 16 ? RUN : 16)
  uint above = top + RUN - 1 < 0 || top + reach >= column.height ? column.outside : 0;
  const int last = MIN(top + reach, column.height - 1);
  for (int y = MAX(top + RUN - 1, 0); y <= last; y += BATCH_ROWS) {
    UNROLL for (int i = 0; i < BATCH_ROWS; ++i) above |= word_in_row(words, column, MIN(y + i, last));
  }
  _Pragma("nounroll") for (int done = 0; done < RUN; done += BATCH_ROWS) {
    UNROLL for (int k = 0; k < BATCH_ROWS; ++k) {
      const int line = RUN - 1 - (done + k);
      above |= word_or_outside(words, column, top + line);
      lines[line * PITCH] = only_pixels(column, above);
    }
  }
  uint below = 0;
  _Pragma("nounroll") for (int done = 0; done < RUN; done += BATCH_ROWS) {
    UNROLL for (int k = 0; k < BATCH_ROWS; ++k) {
      const int line = done + k;
      below |= word_or_outside(words, column, top + reach + line);
      lines[line * PITCH] |= only_pixels(column, below);
    }
  }
#else
  uint rows[RUN];
  UNROLL for (int i = 0; i < RUN; ++i) rows[i] = word_or_outside(words, column, top + reach + i);
  _Pragma("nounroll") for (int y = top; y < top + reach; y += step) {
    UNROLL for (int i = 0; i < RUN; ++i) rows[i] |= word_or_outside(words, column, y + i);
  }
  UNROLL for (int i = 0; i < RUN; ++i) lines[i * PITCH] = only_pixels(column, rows[i]);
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
    const WordColumn column = {image_at.s1, size.y, pixels_among(word, first, first + size.x), flip, outside};
    combine_rows(lines + at, ROW(image, 0) + 4 * CLAMP(word, 0, words_in(first + size.x) - 1), column,
                 origin.y + y, reach.y, step);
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
