// OpenCL's built-ins, as far as our kernels use them, for a Clang that has no driver's library to link. It
// comes after the vector types and the functions named for them, which compiler.cpp writes.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// A processor has one kind of memory, and in the CPU schedule a group is one work-item.
#define global
#define local
#define private
#define kernel static __attribute__((noinline))
#define reqd_work_group_size(x, y, z)

size_t pixkiln_work_item(int what) __attribute__((const));
#define get_global_id(axis) pixkiln_work_item(axis)
#define get_group_id(axis) pixkiln_work_item(axis)
#define get_global_size(axis) pixkiln_work_item(2 + (axis))
#define get_local_id(axis) ((size_t)0)

#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define FLT_MIN __FLT_MIN__
#define FLT_MAX __FLT_MAX__
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#define BUILTIN static inline __attribute__((always_inline, overloadable))
#define VALUE_TYPE(v) __typeof__((void)0, v)

// The kernels order nothing by these, and the end of a launch makes all their stores visible.
#define atomic_add(p, v) __atomic_fetch_add(p, v, __ATOMIC_RELAXED)
#define atomic_inc(p) atomic_add(p, 1)
#define atomic_or(p, v) __atomic_fetch_or(p, v, __ATOMIC_RELAXED)
#define atomic_max(p, v) __atomic_fetch_max(p, v, __ATOMIC_RELAXED)
#define atomic_cmpxchg(p, expected, wanted) __sync_val_compare_and_swap(p, expected, wanted)

#define VECTOR_OF(p, lanes) VALUE_TYPE(*(p)) __attribute__((ext_vector_type(lanes)))
#define LOAD_LANES(lanes, offset, p)                                             \
  ({                                                                             \
    typedef VECTOR_OF(p, lanes) Loaded;                                          \
    Loaded loaded;                                                               \
    __builtin_memcpy(&loaded, (p) + (offset) * (lanes), sizeof(*(p)) * (lanes)); \
    loaded;                                                                      \
  })
#define STORE_LANES(lanes, v, offset, p)                                         \
  ({                                                                             \
    const VALUE_TYPE(v) stored = (v);                                            \
    __builtin_memcpy((p) + (offset) * (lanes), &stored, sizeof(*(p)) * (lanes)); \
  })

// Of integers.
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(a) ((a) < 0 ? -(a) : (a))
#define any(mask) (__builtin_reduce_min(mask) < 0)
#define popcount(word) __builtin_popcount(word)
#define upsample(high, low) ((ulong)(uint)(high) << 32 | (uint)(low))

BUILTIN int clz(uint word) {
  return word == 0 ? 32 : __builtin_clz(word);
}

// LLVM would widen a span's indices together, and take longer to get them out of the vector again.
#define ONE_AT_A_TIME(index)   \
  ({                           \
    size_t alone = (index);    \
    __asm__("" : "+r"(alone)); \
    alone;                     \
  })

// These are the forms in which LLVM finds its saturating instructions.
#define DEFINE_UNSIGNED_SATURATION(T) \
  BUILTIN T add_sat(T a, T b) {       \
    return a + min(b, ~a);            \
  }                                   \
  BUILTIN T sub_sat(T a, T b) {       \
    return max(a, b) - b;             \
  }
#define DEFINE_SIGNED_SATURATION(T, Wide, highest)                                         \
  BUILTIN T saturated(Wide v) {                                                            \
    const Wide capped = min(v, (Wide)highest);                                             \
    return __builtin_convertvector(max(capped, ~(Wide)highest), T);                        \
  }                                                                                        \
  BUILTIN T add_sat(T a, T b) {                                                            \
    return saturated(__builtin_convertvector(a, Wide) + __builtin_convertvector(b, Wide)); \
  }                                                                                        \
  BUILTIN T sub_sat(T a, T b) {                                                            \
    return saturated(__builtin_convertvector(a, Wide) - __builtin_convertvector(b, Wide)); \
  }
DEFINE_UNSIGNED_SATURATION(uchar16)
DEFINE_UNSIGNED_SATURATION(ushort16)
DEFINE_SIGNED_SATURATION(char16, short16, (short)127)
DEFINE_SIGNED_SATURATION(short16, int16, 32767)
DEFINE_SIGNED_SATURATION(int16, long16, (long)INT_MAX)

// Of whole numbers that are not NaN.
BUILTIN int16 convert_int16_sat(float16 v) {
  const int16 too_large = v >= 0x1p31f;
  return too_large ? INT_MAX : convert_int16(too_large ? 0.0f : max(v, -0x1p31f));
}
BUILTIN int16 convert_int16_sat(double16 v) {
  const double16 capped = min(v, (double)INT_MAX);
  return convert_int16(max(capped, (double)INT_MIN));
}

// Lane by lane, which LLVM turns into vector instructions where the processor has them. Otherwise, and for
// pow, exp and log, they are calls to the C library.
#define EACH_LANE(T, lanes, value)                                     \
  T result;                                                            \
  _Pragma("unroll") for (int i = 0; i < lanes; ++i) result[i] = value; \
  return result
#define DEFINE_UNARY(T, lanes, name, scalar) \
  BUILTIN T name(T a) {                      \
    EACH_LANE(T, lanes, scalar(a[i]));       \
  }
#define DEFINE_VECTOR_MATHS(T, lanes, f)                     \
  DEFINE_UNARY(T, lanes, sqrt, __builtin_sqrt##f)            \
  DEFINE_UNARY(T, lanes, fabs, __builtin_fabs##f)            \
  DEFINE_UNARY(T, lanes, floor, __builtin_floor##f)          \
  DEFINE_UNARY(T, lanes, trunc, __builtin_trunc##f)          \
  DEFINE_UNARY(T, lanes, rint, __builtin_rint##f)            \
  DEFINE_UNARY(T, lanes, round, __builtin_round##f)          \
  DEFINE_UNARY(T, lanes, exp, __builtin_exp##f)              \
  DEFINE_UNARY(T, lanes, log, __builtin_log##f)              \
  BUILTIN T pow(T a, T b) {                                  \
    EACH_LANE(T, lanes, __builtin_pow##f(a[i], b[i]));       \
  }                                                          \
  BUILTIN T fma(T a, T b, T c) {                             \
    EACH_LANE(T, lanes, __builtin_fma##f(a[i], b[i], c[i])); \
  }
DEFINE_VECTOR_MATHS(float3, 3, f)
DEFINE_VECTOR_MATHS(float4, 4, f)
DEFINE_VECTOR_MATHS(float16, 16, f)
DEFINE_VECTOR_MATHS(double16, 16, )

#define DEFINE_SCALAR_MATHS(T, f)     \
  BUILTIN T sqrt(T a) {               \
    return __builtin_sqrt##f(a);      \
  }                                   \
  BUILTIN T fabs(T a) {               \
    return __builtin_fabs##f(a);      \
  }                                   \
  BUILTIN T floor(T a) {              \
    return __builtin_floor##f(a);     \
  }                                   \
  BUILTIN T rint(T a) {               \
    return __builtin_rint##f(a);      \
  }                                   \
  BUILTIN T fma(T a, T b, T c) {      \
    return __builtin_fma##f(a, b, c); \
  }
DEFINE_SCALAR_MATHS(float, f)
DEFINE_SCALAR_MATHS(double, )
