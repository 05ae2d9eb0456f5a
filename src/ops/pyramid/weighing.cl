// How bands are weighed and summed. The rounding is OpenCV's, for a WEIGHT of short or float.
// A fused program may hold this text twice, so it has only macros.

#define SATURATE_SHORT(v) CONVERT(short, CLAMP(v, SPLAT(int, -32768), SPLAT(int, 32767)))

// The weight that changes nothing, which most pixels have.
#define FULL_short ((short)256)
#define FULL_float 1.0f
#define FULL JOIN(FULL_, WEIGHT)

// The weight for a mask's byte, which is already of the type T. 255 gives FULL, and 0 gives none.
#define WEIGHT_OF_MASK_short(T, mask) ((mask) + MIN(mask, (T)1))
#define WEIGHT_OF_MASK_float(T, mask) ((mask)*0x1.010102p-8f)  // 1/255
#define WEIGHT_OF_MASK JOIN(WEIGHT_OF_MASK_, WEIGHT)

#define WEIGH_short(band, weights) (CONVERT(int, band) * CONVERT(int, weights) >> 8)
#define WEIGH_float(band, weights) CONVERT(int, CONVERT(float, band) * (weights))
#define WEIGH JOIN(WEIGH_, WEIGHT)

// A GPU divides zero the slow way. This changes no other whole number, and no truncated quotient.
#define NOT_ZERO(v) (CONVERT(float, v) + 0x1p-30f)

// Vectors have no integer division, and the quotient of floats truncates to the same: 256 * sum is
// below 2^24, so rounding never reaches the next whole number.
#define QUOTIENT(a, b) (CORRECT_DIVISION ? CONVERT(int, NOT_ZERO(a) / CONVERT(float, b)) : (a) / (b))
#define NORMALISE_short(sums, weights)              \
  CONVERT(short, QUOTIENT(CONVERT(int, sums) * 256, \
                          CONVERT(int, weights) + 1 == 0 ? SPLAT(int, 1) : CONVERT(int, weights) + 1))
// Channels share the reciprocal, and one correction makes the product the rounded quotient (Brisebarre,
// Muller and Raina, 2004).
#define DIVIDE(a, b) FMA(FMA(-((a) * (1 / (b))), b, a), 1 / (b), (a) * (1 / (b)))
#define NORMALISE_float(sums, weights) \
  CONVERT(short, CONVERT(int, DIVIDE(CONVERT(float, sums), (weights) + 1e-5f)))
#define NORMALISE JOIN(NORMALISE_, WEIGHT)

#define ADD(a, b) SATURATE_SHORT(CONVERT(int, a) + CONVERT(int, b))
#define SUBTRACT(a, b) SATURATE_SHORT(CONVERT(int, a) - CONVERT(int, b))

#define IS_COVERED(total) ((total) > (WEIGHT)1e-5f)
