// Spans, and the half spans of a coarser level that lie under them.

#if LANES == 16
#define HALF_LANES 8
#define WITHOUT_LAST(v) (v).lo, (v).s89ab, (v).scd, (v).se
#define WITHOUT_FIRST(v) (v).s12345678, (v).s9abc, (v).sde, (v).sf
#define HALF_WITHOUT_LAST(v) (v).s0123, (v).s45, (v).s6
#define HALF_WITHOUT_FIRST(v) (v).s1234, (v).s56, (v).s7
#define WEAVE(a, b) \
  a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7
#elif LANES == 8
#define HALF_LANES 4
#define WITHOUT_LAST(v) (v).lo, (v).s45, (v).s6
#define WITHOUT_FIRST(v) (v).s1234, (v).s56, (v).s7
#define HALF_WITHOUT_LAST(v) (v).s01, (v).s2
#define HALF_WITHOUT_FIRST(v) (v).s12, (v).s3
#define WEAVE(a, b) a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3
#else
#define HALF_LANES 2
#define WITHOUT_LAST(v) (v).s01, (v).s2
#define WITHOUT_FIRST(v) (v).s12, (v).s3
#define HALF_WITHOUT_LAST(v) (v).s0
#define HALF_WITHOUT_FIRST(v) (v).s1
#define WEAVE(a, b) a.s0, b.s0, a.s1, b.s1
#endif

#define HALF(T) JOIN(T, HALF_LANES)

// ALIGNED says that spans lie at multiples of their size.
#if ALIGNED
#define LOAD_SPAN LOAD_ALIGNED
#define LOAD_HALF(T, p) (*(global const HALF(T)*)(p))
#else
#define LOAD_SPAN LOAD
#define LOAD_HALF(T, p) LOAD_N(T, HALF_LANES, p)
#endif
#ifdef CLANG_ON_CPU
#define CONVERT_HALF(T, v) __builtin_convertvector(v, HALF(T))
#else
#define CONVERT_HALF(T, v) JOIN(convert_, HALF(T))(v)
#endif
