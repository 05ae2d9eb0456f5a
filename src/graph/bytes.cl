// Arithmetic on the bytes of a word, each of which is one instruction on NVIDIA's devices.

// The bytes of `low` are numbered 0 to 3 and those of `high` 4 to 7. Four hexadecimal digits pick among them.
INLINE uint pick_bytes(uint low, uint high, uint digits) {
  uint picked = 0;
#if NVIDIA_DOT_PRODUCT
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(digits));
#else
  const ulong both = (ulong)high << 32 | low;
  UNROLL for (int i = 0; i < 4; ++i) picked |= (uint)(uchar)(both >> 8 * (digits >> 4 * i & 7)) << 8 * i;
#endif
  return picked;
}

INLINE uint add_byte_products(uint sum, uint a, uint b) {
#if NVIDIA_DOT_PRODUCT
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
#else
  UNROLL for (int i = 0; i < 32; i += 8) sum += (a >> i & 255) * (b >> i & 255);
#endif
  return sum;
}

// Adds two bytes of `bytes`, the low or the high ones, times the signed halves of `weights`.
INLINE int add_weighed_bytes(int sum, int weights, uint bytes, bool high) {
#if NVIDIA_DOT_PRODUCT
  if (high) {
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
  } else {
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
  }
  return sum;
#else
  if (high) bytes >>= 16;
  return sum + (short)weights * (int)(bytes & 255) + (weights >> 16) * (int)(bytes >> 8 & 255);
#endif
}

// Four rows of four bytes become four columns.
INLINE uint4 transpose_bytes(uint a, uint b, uint c, uint d) {
  const uint4 pairs = (uint4)(pick_bytes(a, b, 0x5140), pick_bytes(a, b, 0x7362), pick_bytes(c, d, 0x5140),
                              pick_bytes(c, d, 0x7362));
  return (uint4)(pick_bytes(pairs.s0, pairs.s2, 0x5410), pick_bytes(pairs.s0, pairs.s2, 0x7632),
                 pick_bytes(pairs.s1, pairs.s3, 0x5410), pick_bytes(pairs.s1, pairs.s3, 0x7632));
}

// 16 bytes at any address, as the two aligned vectors that they lie in. words_of() can come much later, so
// that nothing waits for them.
typedef struct {
  uint4 low, high;
  uint skew;
} Fetched;

INLINE Fetched fetch_words(global const uchar* from) {
  const uint skew = (uint)(size_t)from & 15;
  global const uint4* aligned = (global const uint4*)(from - skew);
  const Fetched fetched = {aligned[0], aligned[1], skew};
  return fetched;
}

INLINE uint4 words_of(Fetched fetched) {
  uint words[8];
  vstore4(fetched.low, 0, words);
  vstore4(fetched.high, 1, words);
  UNROLL for (int i = 0; i < 6; ++i) words[i] = select(words[i], words[i + 2], fetched.skew & 8);
  UNROLL for (int i = 0; i < 5; ++i) words[i] = select(words[i], words[i + 1], fetched.skew & 4);
  UNROLL for (int i = 0; i < 4; ++i) words[i] =
      (uint)(upsample(words[i + 1], words[i]) >> 8 * (fetched.skew & 3));
  return vload4(0, words);
}
