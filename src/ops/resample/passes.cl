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

// The filter along an axis is two tables and a count: the first input that each output weighs, the weights,
// and how many taps each output has. The tables of both axes share one buffer, and an axis's `places` say
// where. They are not gathered into a struct, in which Clang would no longer see that the buffer is only
// read.
#define PLAN_PARAMETERS global const uchar *restrict tables, int4 x_places, int4 y_places

INLINE global const int* first_inputs(global const uchar* tables, int4 places) {
  return (global const int*)(tables + places.s0);
}

INLINE global const short* tap_weights(global const uchar* tables, int4 places) {
  return (global const short*)(tables + places.s1);
}

INLINE int tap_count(int4 places) {
  return places.s2;
}
