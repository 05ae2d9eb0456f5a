// What the kernels share that look at working planes in blocks of 16x16. A span is a row of one.

// At any place within the margin.
#define WORKING_SPAN(plane, x, y) LOAD_NEAR(short, ROW(plane, y) + 2 * (x))

INLINE ushort16 magnitude(short16 v) {
#ifdef CLANG_ON_CPU
  return as_ushort16(v < (short)0 ? -v : v);
#else
  return abs(v);
#endif
}

INLINE int sum_of_lanes(ushort16 v) {
  const int8 halved = convert_int8(v.lo) + convert_int8(v.hi);
  const int4 quartered = halved.lo + halved.hi;
  return quartered.s0 + quartered.s1 + quartered.s2 + quartered.s3;
}
