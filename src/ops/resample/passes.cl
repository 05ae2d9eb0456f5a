// The arithmetic that both schedules of the scaler share. SAMPLE is uchar or ushort, and EIGHT_BIT says
// which. Between the passes samples have 16 bits, as in zimg. These are macros to suit any vector width.
// Samples of ushort are clamped to `highest`, which the kernel takes.

// Sums start with the half that rounds them. NVIDIA has one instruction for this order of limits.
#define HALF_OF(bits) (1 << ((bits)-1))
#define LIMITED(v, top) MAX(MIN(v, top), 0)

#if EIGHT_BIT
// zimg shifts the samples up by 8 first, which is the same as shifting their sum down by 8 less.
#define FIRST_SHIFT 6
#define END_FIRST_PASS(sum) LIMITED((sum) >> FIRST_SHIFT, 65535)
// From 16 bits to 8, with `dropped` more below them that do not count.
#define HALVES_TO_EVEN(v, T, dropped) \
  (((v) + (T)(127 << dropped) + (((v) >> 8) & (T)(1 << dropped))) >> (8 + dropped))
#define END_SECOND_PASS(sum) HALVES_TO_EVEN(LIMITED(sum, 255 << 22), int, 14)
#else
#define FIRST_SHIFT 14
#define END_FIRST_PASS(sum) LIMITED((sum) >> FIRST_SHIFT, highest)
#define END_SECOND_PASS(sum) LIMITED((sum) >> 14, highest)
#endif

// Taps: the first input of each output, the weights, and how many each output has.
#define TAPS(name) \
  global const int* restrict name##_first, global const short* restrict name##_weights, int name##_taps

// A kernel takes both axes in one buffer, and then declares their TAPS.
#define PLAN global const uchar *restrict tables, int4 x_places, int4 y_places
#define OPEN_TAPS(name)                                                                  \
  global const int* name##_first = (global const int*)(tables + name##_places.s0);       \
  global const short* name##_weights = (global const short*)(tables + name##_places.s1); \
  const int name##_taps = name##_places.s2
