// Finds the weight of each pixel of a shot, and does one of these things with it.
#define ADD 0     // adds it to the totals
#define CHOOSE 1  // keeps the greatest weight in the totals, and the number of its shot in the winners
#define DIVIDE 2  // stores its share of the total
#define CLAIM 3   // stores a whole share where the shot is the winner

// As pixkiln::ExposureCurve.
#define GAUSSIAN 0
#define LORENTZIAN 1
#define HALF_SINE 2
#define FULL_SINE 3

// Every pixel that is there has this much weight, so that shots which are all bad share alike.
#define LEAST_WEIGHT 1e-30f

// Up to a right angle, and 0 from there on.
INLINE VEC(float) cosine_of_root(VEC(float) square) {
  const VEC(float) tail = 1.0f / 24 + square * (-1.0f / 720 + square * (1.0f / 40320));
  return square < 2.4674f ? 1.0f + square * (-0.5f + square * tail) : 0.0f;
}

INLINE VEC(float) exposure_curve(VEC(float) distance, int curve) {
  const VEC(float) square = distance * distance;
  // Smaller weights would be subnormal numbers, which are slow.
  if (curve == GAUSSIAN) return natural_exp_f32(-0.5f * MIN(square, SPLAT(float, 120)));
  if (curve == LORENTZIAN) return 1.0f / (1.0f + 0.5f * square);
  if (curve == HALF_SINE) return cosine_of_root(square);
  if (curve != FULL_SINE) return MAX(1.0f - square * square, SPLAT(float, 0));
  const VEC(float) of_half = cosine_of_root(0.25f * square);
  return of_half * of_half;
}

// As in HSL.
INLINE VEC(float) saturation_of(VEC(float) red, VEC(float) green, VEC(float) blue, float white) {
  // Floats can lie past black or white.
  const VEC(float) most = MIN(MAX(MAX(red, green), blue), SPLAT(float, white));
  const VEC(float) least = MAX(MIN(MIN(red, green), blue), SPLAT(float, 0));
  return most > least ? (most - least) / MIN(most + least, (white - most) + (white - least)) : 0.0f;
}

// `exposure` is its weight, its optimum and the inverse of its width, in samples. `given` says whether there
// are `greys` to use in place of the mean of the colours, and `more` weights to add.
KERNEL weigh_shot(INPUT(shot), int2 size, int colours, int has_gaps, int task, int number, float4 exposure,
                  int curve, float saturation, float white, float whole_share, int2 given, INPUT(greys),
                  INPUT(more), OUTPUT(totals), OUTPUT(winners), OUTPUT(shares), OUTPUT(alphas)) {
  FOR_EACH_SPAN (x, y, size) {
    VEC(int) present = -1;
    if (has_gaps) {
      const VEC(PIXEL) alpha = LOAD_ALIGNED(PIXEL, (global const PIXEL*)PLANE_ROW(shot, colours, y) + x);
      present = CONVERT(float, alpha) > 0.0f;
      if (task <= CHOOSE) {
        const VEC(PIXEL) before = LOAD_ALIGNED(PIXEL, (global const PIXEL*)ROW(alphas, y) + x);
        STORE_SPAN(PIXEL, ROW(alphas, y), x, MAX(alpha, before));
      }
    }
    if (task == CLAIM) {
      present &= LOAD_FLOATS(LEVEL, ROW(winners, y), x) == (float)number;
      STORE_SPAN(LEVEL, ROW(shares, y), x, as_level(present ? SPLAT(float, whole_share) : 0.0f));
      continue;
    }

    VEC(float) grey = LOAD_FLOATS(PIXEL, ROW(shot, y), x);
    VEC(float) weight = 0.0f;
    if (colours == 3) {
      const VEC(float) green = LOAD_FLOATS(PIXEL, PLANE_ROW(shot, 1, y), x);
      const VEC(float) blue = LOAD_FLOATS(PIXEL, PLANE_ROW(shot, 2, y), x);
      if (saturation > 0.0f) weight = saturation * saturation_of(grey, green, blue, white);
      grey = (grey + green + blue) * (1.0f / 3);
    }
    if (given.x) grey = LOAD_FLOATS(float, ROW(greys, y), x) * white;
    if (exposure.x > 0.0f) weight += exposure.x * exposure_curve((grey - exposure.y) * exposure.z, curve);
    if (given.y) {
      const VEC(float) added = LOAD_FLOATS(float, ROW(more, y), x);
      weight += added > 0.0f ? MIN(added, SPLAT(float, 1 / LEAST_WEIGHT)) : 0.0f;
    }
    weight = present ? weight + LEAST_WEIGHT : 0.0f;

    VEC(float) total = 0.0f;
    if (number > 0 || task == DIVIDE) total = LOAD_FLOATS(float, ROW(totals, y), x);
    if (task == DIVIDE) {
      STORE_SPAN(LEVEL, ROW(shares, y), x, as_level(present ? weight / total * whole_share : 0.0f));
    } else if (task == ADD) {
      STORE_SPAN(float, ROW(totals, y), x, total + weight);
    } else {
      VEC(float) winner = 0.0f;
      if (number > 0) winner = LOAD_FLOATS(LEVEL, ROW(winners, y), x);
      STORE_SPAN(LEVEL, ROW(winners, y), x, as_level(weight > total ? SPLAT(float, number) : winner));
      STORE_SPAN(float, ROW(totals, y), x, MAX(total, weight));
    }
  }
}
