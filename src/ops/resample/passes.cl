// The arithmetic that both schedules of the scaler share. SAMPLE is uchar or ushort, and EIGHT_BIT says
// which. Between the passes samples have 16 bits, as in zimg. These are macros to suit any vector width.
// Samples of ushort are clamped to `highest`, which the kernel takes.

#define ROUND_AND_CLAMP(sum, bits, top) CLAMP(((sum) + (1 << ((bits)-1))) >> (bits), 0, top)

#if EIGHT_BIT
// zimg shifts the samples up by 8 first, which is the same as shifting their sum down by 8 less.
#define FIRST_SHIFT 6
#define END_FIRST_PASS(sum) ROUND_AND_CLAMP(sum, FIRST_SHIFT, 65535)
#define HALVES_TO_EVEN(v, T) (((v) + (T)127 + (((v) >> 8) & (T)1)) >> 8)
#define END_SECOND_PASS(sum) HALVES_TO_EVEN(CLAMP(((sum) + 8192) >> 14, 0, 255 * 256), int)
#else
#define FIRST_SHIFT 14
#define END_FIRST_PASS(sum) ROUND_AND_CLAMP(sum, FIRST_SHIFT, highest)
#define END_SECOND_PASS(sum) ROUND_AND_CLAMP(sum, 14, highest)
#endif

// Taps: the first input of each output, the weights, and how many each output has.
#define TAPS(name) \
  global const int* restrict name##_first, global const short* restrict name##_weights, int name##_taps
