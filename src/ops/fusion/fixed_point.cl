// Spans of planes. They are computed in floats, and pyramids store them as LEVEL.

#define LOAD_FLOATS(T, row, x) CONVERT(float, LOAD_ALIGNED(T, (global const T*)(row) + (x)))
#define STORE_SPAN(T, row, x, span) STORE_ALIGNED(T, (global T*)(row) + (x), span)

// A kernel that walks along twenty rows at once is more than a CPU can foresee.
#if SCHEDULE_CPU && HAS_CPU_BUILTIN(__builtin_prefetch)
#define FORESEE(T, row, x) __builtin_prefetch((const void*)(size_t)((global const T*)(row) + (x) + 8 * LANES))
#else
#define FORESEE(T, row, x) (void)0
#endif

INLINE VEC(LEVEL) as_level(VEC(float) value) {
#if LEVEL_IS_FLOAT
  return value;
#else
  // Adding 1.5 * 2^23 leaves the nearest whole number in the low bits.
  return CONVERT(short, REINTERPRET(int, value + 0x1.8p23f));
#endif
}
