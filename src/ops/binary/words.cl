// For kernels whose lanes are whole words of bits.

INLINE int words_in(int pixels) {
  return (pixels + 31) >> 5;
}

// Rows of bits end with their last word, and have 0 past the width.
INLINE void store_words(global uchar* row, int word, int width, VEC(uint) bits) {
  global uint* to = (global uint*)row + word;
  if ((word + LANES) * 32 <= width) {
    STORE(uint, to, bits);
    return;
  }
  const int last = words_in(width) - 1 - word;
  const uint last_pixels = ~0u << (-width & 31);
  UNROLL for (int i = 0; i < LANES; ++i) if (i <= last) to[i] =
      LANE(uint, bits, i) & (i == last ? last_pixels : ~0u);
}
