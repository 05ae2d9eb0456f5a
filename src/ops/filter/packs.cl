// For filters that only compare samples. A Pack is as many neighbouring samples as are best compared at once:
// a register of them on a CPU, and a single one on a GPU. The host rounds rows up to whole packs.
//
// Floats are compared as integers of their bits, turned so that they have the same order. KEY is that type.

#if SCHEDULE_CPU && defined(CLANG_ON_CPU)
#ifdef __AVX512BW__
#define PACK_LANES (64 / (int)sizeof(KEY))
#else
#define PACK_LANES (32 / (int)sizeof(KEY))
#endif
typedef KEY Pack __attribute__((ext_vector_type(PACK_LANES)));
#define LOAD_BITS(p) UNALIGNED(Pack, p)
#define STORE_BITS(p, v) (UNALIGNED(Pack, p) = (v))
#elif LANES > 1
#define PACK_LANES LANES
typedef VEC(KEY) Pack;
#define LOAD_BITS(p) LOAD(KEY, p)
#define STORE_BITS(p, v) STORE(KEY, p, v)
#else
#define PACK_LANES 1
typedef REGISTER Pack;
#define LOAD_BITS(p) ((Pack)LOAD(KEY, p))
#define STORE_BITS(p, v) STORE(KEY, p, (KEY)(v))
#endif

#define KEY_BITS (8 * (int)sizeof(KEY))

#if IS_FLOAT
#define ALL_BUT_SIGN ((KEY)(~0ul >> (65 - KEY_BITS)))
// Turning the bits twice gives them back.
INLINE Pack turned(Pack bits) {
  return bits ^ ((bits >> (KEY_BITS - 1)) & ALL_BUT_SIGN);
}
// NaN comes with either sign, and gets the one that makes it the largest or the least.
INLINE Pack load_ranked(global const uchar* from, bool nan_is_largest) {
  const KEY infinity = (KEY)(KEY_BITS == 32 ? 0x7f800000l : 0x7ff0000000000000l);
  const Pack bits = LOAD_BITS(from);
  const Pack magnitude = bits & ALL_BUT_SIGN;
  return magnitude > infinity ? (nan_is_largest ? magnitude : ~magnitude) : turned(bits);
}
#define store_pack(to, pack) STORE_BITS(to, turned(pack))
#else
#define load_ranked(from, nan_is_largest) LOAD_BITS(from)
#define store_pack(to, pack) STORE_BITS(to, pack)
#endif
#define load_pack(from) load_ranked(from, true)

// Like FOR_EACH_SPAN. `at` is the pack's place in its row, in bytes, and `size.x` counts samples.
#define FOR_EACH_PACK(at, y, size)                                                     \
  const int2 packs = (int2)((size.s0 + PACK_LANES - 1) / PACK_LANES * LANES, size.s1); \
  FOR_EACH_SPAN (pack, y, packs)                                                       \
    for (int at = (uint)pack / LANES * sizeof(KEY) * PACK_LANES, one = 1; one; one = 0)
