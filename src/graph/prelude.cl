// Comes before every kernel. The host defines LANES (pixels in a span: 1, 2, 4, 8 or 16), GROUP_SIZE and
// SCHEDULE_CPU (0 or 1).

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
#define INLINE static inline __attribute__((always_inline))
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define UNROLL _Pragma("unroll")
#if SCHEDULE_CPU
#define UNROLL_ON_GPU _Pragma("nounroll")
#else
// An array that a loop indexes stays in registers only if the loop is unrolled.
#define UNROLL_ON_GPU UNROLL
#endif
#define FOR_EACH_CHANNEL(c, count) UNROLL for (int c = 0; c < (count); ++c)
// For a long body, of which PoCL takes a second to compile a few copies.
#define FOR_EACH_PLANE(c, count) UNROLL_ON_GPU for (int c = 0; c < (count); ++c)

// PoCL's built-ins take vectors apart and leave LLVM to put them together again, which it often cannot.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define CLANG_ON_CPU 1
// Clang's own come and go between its versions.
#define HAS_CPU_BUILTIN(name) __has_builtin(name)
#else
#define HAS_CPU_BUILTIN(name) 0
#endif

#if LANES == 1
#define VEC(T) T
#else
#define VEC(T) JOIN(T, LANES)
#endif

#if LANES > 1 && defined(CLANG_ON_CPU)
#define CONVERT(T, v) __builtin_convertvector(v, VEC(T))
#else
#define CONVERT(T, v) JOIN(convert_, VEC(T))(v)
#endif
#define REINTERPRET(T, v) JOIN(as_, VEC(T))(v)
#define SPLAT(T, x) ((VEC(T))((T)(x)))
#define LANE(T, v, i) (((T*)&(v))[i])

#ifdef CLANG_ON_CPU
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#else
// NVIDIA's compiler would make branches of the above.
#define MIN(a, b) min(a, b)
#define MAX(a, b) max(a, b)
#endif
#if HAS_CPU_BUILTIN(__builtin_elementwise_fma) && defined(__FMA__)
#define FMA(a, b, c) __builtin_elementwise_fma((VEC(float))(a), (VEC(float))(b), (VEC(float))(c))
#elif HAS_CPU_BUILTIN(__builtin_ia32_vfmaddps512_mask) && defined(__AVX512F__) && LANES == 16
#define FMA(a, b, c) fma_16((float16)(a), (float16)(b), (float16)(c))
INLINE float16 fma_16(float16 a, float16 b, float16 c) {
  const int all_lanes = 0xffff, usual_rounding = 4;
  return __builtin_ia32_vfmaddps512_mask(a, b, c, all_lanes, usual_rounding);
}
#elif HAS_CPU_BUILTIN(__builtin_ia32_vfmaddps256) && defined(__FMA__) && LANES == 16
#define FMA(a, b, c) fma_16((float16)(a), (float16)(b), (float16)(c))
INLINE float16 fma_16(float16 a, float16 b, float16 c) {
  return (float16)(__builtin_ia32_vfmaddps256(a.lo, b.lo, c.lo),
                   __builtin_ia32_vfmaddps256(a.hi, b.hi, c.hi));
}
#else
#define FMA(a, b, c) fma((VEC(float))(a), (VEC(float))(b), (VEC(float))(c))
#endif

// For an index that must not be computed in a vector. The native back end has its own.
#ifndef ONE_AT_A_TIME
#define ONE_AT_A_TIME(index) (index)
#endif

// NaN counts only against NaN.
#define FLOAT_MIN(a, b) (((a) < (b)) | ((b) != (b)) ? (a) : (b))
#define FLOAT_MAX(a, b) (((a) > (b)) | ((b) != (b)) ? (a) : (b))
#define CLAMP(v, low, high) MIN(MAX(v, low), high)

// Whether any lane of a comparison is true.
#if LANES == 1
#define ANY(mask) (mask)
#elif HAS_CPU_BUILTIN(__builtin_reduce_or)
#define ANY(mask) (__builtin_reduce_or(mask) != 0)
#else
#define ANY(mask) any(mask)
#endif

#define LANE_NUMBERS_1 0
#define LANE_NUMBERS_2 0, 1
#define LANE_NUMBERS_4 0, 1, 2, 3
#define LANE_NUMBERS_8 LANE_NUMBERS_4, 4, 5, 6, 7
#define LANE_NUMBERS_16 LANE_NUMBERS_8, 8, 9, 10, 11, 12, 13, 14, 15
#define LANE_NUMBERS ((VEC(int))(JOIN(LANE_NUMBERS_, LANES)))

// A surface is a buffer and where its pixels lie in it: offset, row stride and plane stride in bytes,
// then the first bit of a row. A stride fits an int, for which a GPU has one instruction.
#define INPUT(name) global const uchar *restrict name, ulong4 name##_at
#define OUTPUT(name) global uchar *name, ulong4 name##_at
#define PASS(name) name, name##_at
#define ROW(name, y) (name + name##_at.s0 + (long)(int)(y) * (int)name##_at.s1)
#define PLANE_ROW(name, plane, y) (ROW(name, y) + (plane)*name##_at.s2)

// Vectors at any address that suits their elements.
#ifdef CLANG_ON_CPU
#define UNALIGNED(T, p) (((global struct __attribute__((packed, may_alias)) { T value; }*)(p))->value)
#define LOAD_N(T, n, p) UNALIGNED(JOIN(T, n), p)
#define STORE_N(T, n, p, v) (UNALIGNED(JOIN(T, n), p) = (v))
#else
#define LOAD_N(T, n, p) JOIN(vload, n)(0, (global const T*)(p))
#define STORE_N(T, n, p, v) JOIN(vstore, n)(v, 0, (global T*)(p))
#endif

#if LANES == 1
#define LOAD(T, p) (*(global const T*)(p))
#define STORE(T, p, v) (*(global T*)(p) = (v))
#else
#define LOAD(T, p) LOAD_N(T, LANES, p)
#define STORE(T, p, v) STORE_N(T, LANES, p, v)
#endif

INLINE int strip_start(int strip, int height) {
  return (int)((long)strip * height / (long)get_global_size(0));
}

// The outer loop of either schedule, over spans of LANES pixels. A row's last span may pass its end:
// rows are padded for what is stored there, and buffers for what is read.
#if SCHEDULE_CPU
#define FOR_EACH_SPAN(x, y, size)                                                                            \
  for (int y = strip_start(get_global_id(0), size.s1), y##_end = strip_start(get_global_id(0) + 1, size.s1); \
       y < y##_end; ++y)                                                                                     \
    for (int x = 0; x < size.s0; x += LANES)
#define FOR_EACH_OWN_SPAN FOR_EACH_SPAN
#else
#define SPANS(size) ((uint)(size.s0 + LANES - 1) / LANES)
#define FOR_EACH_SPAN(x, y, size)                                                                            \
  for (int y = (uint)get_global_id(0) / SPANS(size), x = ((uint)get_global_id(0) - y * SPANS(size)) * LANES, \
           once = y < size.s1;                                                                               \
       once; once = 0)
// On a grid smaller than the image, each work-item takes several spans.
#define FOR_EACH_OWN_SPAN(x, y, size)                                                          \
  for (uint span = get_global_id(0); span < SPANS(size) * size.s1; span += get_global_size(0)) \
    for (int y = span / SPANS(size), x = (span - y * SPANS(size)) * LANES, once = 1; once; once = 0)
// The same in batches, whose loads all come first: so few work-items would not keep the memory busy.
#define BATCH (CHANNELS == 1 ? 4 : 2)
#define FOR_EACH_BATCH(first, size)                                                                        \
  for (uint first = get_group_id(0) * GROUP_SIZE * BATCH + get_local_id(0); first < SPANS(size) * size.s1; \
       first += get_global_size(0) * BATCH)
// Of span `k`. It may lie below the image.
INLINE int2 place_in_batch(uint first, int k, int2 size) {
  const uint span = first + k * GROUP_SIZE;
  return (int2)(span % SPANS(size) * LANES, span / SPANS(size));
}
#endif
