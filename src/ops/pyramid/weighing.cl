// How bands are weighed and summed. A BAND is short, with OpenCV's rounding for a WEIGHT of short or
// float, or else float. A fused program may hold this text twice, so it has only macros.

#define SATURATE_SHORT(v) CONVERT(short, CLAMP(v, SPLAT(int, -32768), SPLAT(int, 32767)))

#define WEIGH_short_short(band, weights) CONVERT(short, CONVERT(int, band) * CONVERT(int, weights) >> 8)
#define WEIGH_short_float(band, weights) CONVERT(short, CONVERT(int, CONVERT(float, band) * (weights)))
#define WEIGH_float_float(band, weights) ((band) * (weights))
#define WEIGH JOIN(JOIN(WEIGH_, BAND), JOIN(_, WEIGHT))

// A GPU divides zero the slow way. This changes no other whole number, and no truncated quotient.
#define NOT_ZERO(v) (CONVERT(float, v) + 0x1p-30f)

// Vectors have no integer division, and the quotient of floats truncates to the same: 256 * sum is
// below 2^24, so rounding never reaches the next whole number.
#define QUOTIENT(a, b) (CORRECT_DIVISION ? CONVERT(int, NOT_ZERO(a) / CONVERT(float, b)) : (a) / (b))
#define NORMALISE_short_short(sums, weights)        \
  CONVERT(short, QUOTIENT(CONVERT(int, sums) * 256, \
                          CONVERT(int, weights) + 1 == 0 ? SPLAT(int, 1) : CONVERT(int, weights) + 1))
#define NORMALISE_short_float(sums, weights) \
  CONVERT(short, CONVERT(int, NOT_ZERO(sums) / ((weights) + 1e-5f)))
#define NORMALISE_float_float(sums, weights) ((weights) > 0.0f ? (sums) / (weights) : SPLAT(float, 0))
#define NORMALISE JOIN(JOIN(NORMALISE_, BAND), JOIN(_, WEIGHT))

#define ADD_short(a, b) SATURATE_SHORT(CONVERT(int, a) + CONVERT(int, b))
#define ADD_float(a, b) ((a) + (b))
#define SUBTRACT_short(a, b) SATURATE_SHORT(CONVERT(int, a) - CONVERT(int, b))
#define SUBTRACT_float(a, b) ((a) - (b))
#define ADD JOIN(ADD_, BAND)
#define SUBTRACT JOIN(SUBTRACT_, BAND)

#define IS_COVERED(total) ((total) > (WEIGHT)1e-5f)
