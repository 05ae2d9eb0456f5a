// What generated loaders and stores call (pixel_access.cpp).

// Whole words from any address: far fewer loads than byte by byte.
INLINE void load_words(global const uchar* from, uint* words, int count) {
  const uint skew = (uint)(size_t)from & 3;
  global const uint* aligned = (global const uint*)(from - skew);
  UNROLL for (int i = 0; i < count; ++i) words[i] = (uint)(upsample(aligned[i + 1], aligned[i]) >> (8 * skew));
}

// A kernel holds a bit as a byte, 0 or 1.
INLINE VEC(uchar) load_bits(global const uchar* row, int x) {
  global const uint* words = (global const uint*)row + (x >> 5);
  const uint leftmost = (uint)(upsample(words[0], words[1]) << (x & 31) >> 32);
  return CONVERT(uchar, (SPLAT(uint, leftmost) >> CONVERT(uint, 31 - LANE_NUMBERS)) & 1);
}

#if LANES == 16
INLINE uint pack_bits(uchar16 bits) {
#if defined(CLANG_ON_CPU) && defined(__SSE2__)
  return __builtin_ia32_pmovmskb128(as_char16(as_ushort8(bits.sfedcba9876543210) << 7));
#else
  // The product gathers a word's four bits in its top byte, first one highest.
  const uint4 words = as_uint4(bits);
  const uint2 bytes = ((words.even << 4 | words.odd) * 0x08040201) >> 24;
  return bytes.s0 << 8 | bytes.s1;
#endif
}

// A span is half a word, and the left half is the upper one. A row's last span clears the padding.
INLINE void store_bits(global uchar* row, int x, int width, uchar16 bits) {
  global ushort* halves = (global ushort*)row;
  uint packed = pack_bits(bits);
  if (width - x <= 16) {
    packed &= 0xffff0000 >> (width - x);
    if ((x & 16) == 0) halves[x >> 4] = 0;
  }
  halves[(x >> 4) ^ 1] = packed;
}
#endif
