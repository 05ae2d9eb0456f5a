// For kernels whose lanes are whole words of bits.

INLINE int words_in(int pixels) {
  return (pixels + 31) >> 5;
}

// In each word from `word` on, the pixels of the row that lie before `end`.
INLINE VEC(uint) pixels_before(int end, int word) {
  const VEC(int) count = end - (word + LANE_NUMBERS) * 32;
  const VEC(uint) some = ~(SPLAT(uint, ~0u) >> CONVERT(uint, MAX(count, SPLAT(int, 0))));
  return count >= 32 ? SPLAT(uint, ~0u) : some;
}

// Rows of bits end with their last word, and have 0 past the width.
INLINE void store_words(global uchar* row, int word, int width, VEC(uint) bits) {
  global uint* to = (global uint*)row + word;
  if ((word + LANES) * 32 <= width) {
    STORE(uint, to, bits);
    return;
  }
  bits &= pixels_before(width, word);
  UNROLL for (int i = 0; i < LANES; ++i) if (word + i < words_in(width)) to[i] = LANE(uint, bits, i);
}
