// Spans to and from memory, for kernels and for the loaders and stores of pixel_access.cpp.

// Whole words from any address: far fewer loads than byte by byte.
INLINE void load_words(global const uchar* from, uint* words, int count) {
  const uint skew = (uint)(size_t)from & 3;
  global const uint* aligned = (global const uint*)(from - skew);
  UNROLL for (int i = 0; i < count; ++i) words[i] =
      (uint)(upsample(aligned[i + 1], aligned[i]) >> (8 * skew));
}

// LOAD_ALIGNED and STORE_ALIGNED are for an address that is a multiple of the span's size, which a GPU
// needs to move it at once. LOAD_NEAR is LOAD where up to 4 bytes after the span may be read too.
#if SCHEDULE_CPU || LANES < 4

#define LOAD_ALIGNED(T, p) LOAD(T, p)
#define STORE_ALIGNED(T, p, v) STORE(T, p, v)
#define LOAD_NEAR(T, p) LOAD(T, p)

#else

#define LOAD_ALIGNED(T, p) JOIN(load_aligned_, T)((global const uchar*)(p))
#define STORE_ALIGNED(T, p, v) JOIN(store_aligned_, T)((global uchar*)(p), v)
#define LOAD_NEAR(T, p) JOIN(load_near_, T)((global const uchar*)(p))

#define DEFINE_WIDE_ACCESS(T)                                    \
  INLINE VEC(T) load_aligned_##T(global const uchar* from) {     \
    return *(global const VEC(T)*)from;                          \
  }                                                              \
  INLINE void store_aligned_##T(global uchar* to, VEC(T) span) { \
    *(global VEC(T)*)to = span;                                  \
  }                                                              \
  INLINE VEC(T) load_near_##T(global const uchar* from) {        \
    return LOAD(T, from);                                        \
  }

// NVIDIA's compiler moves at most four lanes at once, and sees through as_type(). So narrow samples
// travel as words, and are shifted in and out of them.
#define DEFINE_NARROW_ACCESS(T, UNSIGNED, WORDS)                                                           \
  INLINE VEC(T) from_words_##T(const uint* words) {                                                        \
    T lanes[LANES];                                                                                        \
    UNROLL for (int i = 0; i < LANES; ++i) lanes[i] = words[i * sizeof(T) / 4] >> (i * sizeof(T) % 4 * 8); \
    return JOIN(vload, LANES)(0, lanes);                                                                   \
  }                                                                                                        \
  INLINE VEC(T) load_aligned_##T(global const uchar* from) {                                               \
    const WORDS words = *(global const WORDS*)from;                                                        \
    return from_words_##T((const uint*)&words);                                                            \
  }                                                                                                        \
  INLINE VEC(T) load_near_##T(global const uchar* from) {                                                  \
    uint words[sizeof(WORDS) / 4];                                                                         \
    load_words(from, words, sizeof(WORDS) / 4);                                                            \
    return from_words_##T(words);                                                                          \
  }                                                                                                        \
  INLINE WORDS to_words_##T(VEC(T) span) {                                                                 \
    WORDS words = 0;                                                                                       \
    UNROLL for (int i = 0; i < LANES; ++i) {                                                               \
      LANE(uint, words, i * sizeof(T) / 4) |= (uint)LANE(UNSIGNED, span, i) << (i * sizeof(T) % 4 * 8);    \
    }                                                                                                      \
    return words;                                                                                          \
  }                                                                                                        \
  INLINE void store_aligned_##T(global uchar* to, VEC(T) span) {                                           \
    *(global WORDS*)to = to_words_##T(span);                                                               \
  }

#if LANES == 4
#define BYTE_WORDS uint
#define SHORT_WORDS uint2
#elif LANES == 8
#define BYTE_WORDS uint2
#define SHORT_WORDS uint4
#else
#define BYTE_WORDS uint4
#define SHORT_WORDS uint8
#endif

DEFINE_NARROW_ACCESS(uchar, uchar, BYTE_WORDS)
DEFINE_NARROW_ACCESS(char, uchar, BYTE_WORDS)
DEFINE_NARROW_ACCESS(ushort, ushort, SHORT_WORDS)
DEFINE_NARROW_ACCESS(short, ushort, SHORT_WORDS)
DEFINE_WIDE_ACCESS(int)
DEFINE_WIDE_ACCESS(uint)
DEFINE_WIDE_ACCESS(float)
#ifdef cl_khr_fp64
DEFINE_WIDE_ACCESS(double)
#endif

#endif

// For a loader of a buffer without slack: near a row's end it fills `raw` sample by sample, and repeats the
// last.
#define LOAD_TAIL(T, channels, raw)                                        \
  T samples[channels * LANES];                                             \
  UNROLL_ON_GPU for (int i = 0; i < channels * LANES; ++i) samples[i] =    \
      ((global const T*)row)[MIN(x * channels + i, width * channels - 1)]; \
  FOR_EACH_CHANNEL (c, channels)                                           \
  UNROLL for (int i = 0; i < LANES; ++i) LANE(T, raw[c], i) = samples[c * LANES + i]

// A kernel holds a bit as a byte, 0 or 1.
INLINE VEC(uchar) load_bits(global const uchar* row, int x, int width) {
  global const uint* words = (global const uint*)row + (x >> 5);
  const uint leftmost = (uint)(upsample(words[0], words[(x | 31) + 1 < width]) << (x & 31) >> 32);
  return CONVERT(uchar, (SPLAT(uint, leftmost) >> CONVERT(uint, 31 - LANE_NUMBERS)) & 1);
}

#if LANES == 16
INLINE uint pack_bits(uchar16 bits) {
#if defined(CLANG_ON_CPU) && defined(__SSE2__)
  return __builtin_ia32_pmovmskb128(as_char16(as_ushort8(bits.sfedcba9876543210) << 7));
#else
  // The product gathers a word's four bits in its top byte, first one highest.
#if SCHEDULE_CPU
  const uint4 words = as_uint4(bits);
#else
  const uint4 words = to_words_uchar(bits);
#endif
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
