// The CPU schedule: a work-item walks a strip of rows through a few rows of scratch memory.
// Processors multiply pairs of signed 16-bit numbers fastest, so 16-bit samples are held less 32768.
// The weights sum to one, and a sum starts with what that takes away, and with the half that rounds it.

#define BIAS ((short)-32768)
#define START ((32768 << 14) + (1 << 13))
#if EIGHT_BIT
#define TO_SHORT(v) CONVERT(short, v)
#define FIRST_START HALF_OF(FIRST_SHIFT)
#else
#define TO_SHORT(v) (as_short16(v) ^ BIAS)
#define FIRST_START START
#endif

INLINE int8 multiply_pairs(short16 a, short16 b) {
#if defined(CLANG_ON_CPU) && defined(__AVX2__)
  return __builtin_ia32_pmaddwd256(a, b);
#else
  return convert_int8(a.even) * convert_int8(b.even) + convert_int8(a.odd) * convert_int8(b.odd);
#endif
}

// Sums of 16 columns are two vectors: columns 0-3 and 8-11, then 4-7 and 12-15. That is the order in which a
// processor both widens and narrows them.
INLINE ushort16 narrow(const int8* sums, int bits, int highest) {
  const int8 low = sums[0] >> bits;
  const int8 high = sums[1] >> bits;
#if defined(CLANG_ON_CPU) && defined(__AVX2__)
  const ushort16 clamped = as_ushort16(__builtin_ia32_packusdw256(low, high));
#else
  const ushort16 clamped = CONVERT(ushort, CLAMP((int16)(low.lo, high.lo, low.hi, high.hi), 0, 65535));
#endif
  return MIN(clamped, SPLAT(ushort, highest));
}

INLINE short16 end_first_pass(const int8* sums, int highest) {
  return as_short16(narrow(sums, FIRST_SHIFT, EIGHT_BIT ? 65535 : highest)) ^ BIAS;
}

INLINE VEC(SAMPLE) end_second_pass(const int8* sums, int highest) {
#if EIGHT_BIT
  const ushort16 wide = narrow(sums, 14, 255 * 256);
  return CONVERT(uchar, HALVES_TO_EVEN(wide, ushort, 0));
#else
  return narrow(sums, 14, highest);
#endif
}

// Two taps of the vertical pass.
INLINE void add_rows(int8* sums, short16 a, short16 b, global const short* two_weights) {
  const short16 weights = as_short16((int8)(*(global const int*)two_weights));
  sums[0] += multiply_pairs((short16)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s8, b.s8, a.s9, b.s9,
                                      a.sa, b.sa, a.sb, b.sb),
                            weights);
  sums[1] += multiply_pairs((short16)(a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7, a.sc, b.sc, a.sd, b.sd,
                                      a.se, b.se, a.sf, b.sf),
                            weights);
}
