// Floats as the nearest bytes, halves to even, and saturated. NaN becomes 0. Several steps may bring this
// text.
#ifndef NEAREST_BYTES
#define NEAREST_BYTES

INLINE VEC(uchar) nearest_bytes(VEC(float) value) {
#if HAS_CPU_BUILTIN(__builtin_ia32_cvtps2dq256) && defined(__AVX2__) && LANES == 16
  // The packing saturates. NaN and what is too large for an int become the least int.
  value = 255.0f < value ? SPLAT(float, 255) : value;
  const int8 halves = as_int8(
      __builtin_ia32_packssdw256(__builtin_ia32_cvtps2dq256(value.lo), __builtin_ia32_cvtps2dq256(value.hi)));
  return as_uchar16(as_int4(__builtin_ia32_packuswb128(as_short8(halves.lo), as_short8(halves.hi))).s0213);
#else
  value = value > 0.0f ? value : SPLAT(float, 0);
  value = value < 255.0f ? value : SPLAT(float, 255);
  // A sum this large has no fraction left, and its low bits are the nearest whole number.
  return CONVERT(uchar, REINTERPRET(int, value + 0x1.8p23f));
#endif
}

#endif
