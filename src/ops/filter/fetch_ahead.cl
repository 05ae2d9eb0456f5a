// Asks a CPU for memory that will soon be read. It does not foresee that itself where a loop takes its loads
// from several rows in turn. The address may be any.
#if HAS_CPU_BUILTIN(__builtin_prefetch)
#define FETCH_AHEAD(p) __builtin_prefetch((const void*)(size_t)(p))
#else
#define FETCH_AHEAD(p)
#endif
