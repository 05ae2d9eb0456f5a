// add_products() adds to each lane the products of up to three words of activations, each with a word of
// signed weights. Activations are at most 127 and weights at most 42 from zero, so six products fit 16 bits.

#if defined(CLANG_ON_CPU) && LANES == 16

#ifdef BYTE_DOT_PRODUCTS

INLINE int16 add_products(int16 sums, const int16* words, const int* weights, int count) {
  UNROLL for (int i = 0; i < count;
              ++i) __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(words[i]), "v"((int16)weights[i]));
  return sums;
}

#else

#if defined(__AVX512BW__) && HAS_CPU_BUILTIN(__builtin_ia32_pmaddubsw512)
#define PART_BYTES 64
#define ADD_BYTE_PAIRS __builtin_ia32_pmaddubsw512
#define ADD_SHORT_PAIRS __builtin_ia32_pmaddwd512
#elif defined(__AVX2__) && HAS_CPU_BUILTIN(__builtin_ia32_pmaddubsw256)
#define PART_BYTES 32
#define ADD_BYTE_PAIRS __builtin_ia32_pmaddubsw256
#define ADD_SHORT_PAIRS __builtin_ia32_pmaddwd256
#else
#define PART_BYTES 16
#endif

// As much of a span as a register holds.
typedef char PartBytes __attribute__((ext_vector_type(PART_BYTES)));
typedef short PartShorts __attribute__((ext_vector_type(PART_BYTES / 2)));
typedef int PartWords __attribute__((ext_vector_type(PART_BYTES / 4)));

INLINE PartShorts products_in_pairs(PartWords words, PartWords weights) {
#ifdef ADD_BYTE_PAIRS
  return ADD_BYTE_PAIRS(__builtin_astype(words, PartBytes), __builtin_astype(weights, PartBytes));
#else
  const PartShorts values = __builtin_astype(words, PartShorts);
  const PartShorts factors = __builtin_astype(weights, PartShorts);
  return (values & (short)255) * (factors << (short)8 >> (short)8) +
         (values >> (short)8) * (factors >> (short)8);
#endif
}

INLINE PartWords sum_of_pairs(PartShorts pairs) {
#ifdef ADD_SHORT_PAIRS
  return ADD_SHORT_PAIRS(pairs, (PartShorts)1);
#else
  const PartWords words = __builtin_astype(pairs, PartWords);
  return (words << 16 >> 16) + (words >> 16);
#endif
}

INLINE int16 add_products(int16 sums, const int16* words, const int* weights, int count) {
  int16 added;
  UNROLL for (int part = 0; part < 64 / PART_BYTES; ++part) {
    PartShorts pairs = 0;
    UNROLL for (int i = 0; i < count; ++i) pairs +=
        products_in_pairs(LANE(PartWords, words[i], part), (PartWords)weights[i]);
    LANE(PartWords, added, part) = sum_of_pairs(pairs);
  }
  return sums + added;
}

#endif

#else

INLINE VEC(int) add_products(VEC(int) sums, const VEC(int) * words, const int* weights, int count) {
  UNROLL for (int i = 0; i < count; ++i) {
#if NVIDIA_DOT_PRODUCT
    UNROLL for (int lane = 0; lane < LANES; ++lane) asm("dp4a.u32.s32 %0, %1, %2, %0;" :
                                                        "+r"(LANE(int, sums, lane)) :
                                                        "r"(LANE(int, words[i], lane)), "r"(weights[i]));
#else
    FOR_EACH_CHANNEL (c, 4) sums += (words[i] >> 8 * c & 255) * (char)(weights[i] >> 8 * c);
#endif
  }
  return sums;
}

#endif
