// What both schedules of non-local means share. Pixels are weighed in cells of 2x2. A cell's patch is the 6x6
// pixels around it, and a candidate is the cell at some offset in this frame, the previous or the next.

#if SCHEDULE_CPU
#define CELLS(T) T##8
#define TO_CELLS(T, v) convert_##T##8(v)
#else
#define CELLS(T) T
#define TO_CELLS(T, v) ((T)(v))
#endif

// A candidate's weight falls from 1 to 0 as `bias - slope * distance` does, where the distance is the sum of
// the patches' squared differences. `gain` scales it, or `centre_gain` for the candidate that has no offset.
// The host gives these four for each grid of candidates.
#define WEIGHING float4

INLINE CELLS(int) weight_of(CELLS(int) distance, WEIGHING weighing, float gain) {
  const CELLS(float) fall = TO_CELLS(float, distance) * weighing.s1;
  const CELLS(float) closeness = CLAMP(weighing.s0 - fall, (CELLS(float))0.0f, (CELLS(float))1.0f);
  const CELLS(float) squared = closeness * closeness;
  return TO_CELLS(int, squared* squared* gain);
}

// The nearest integer to the quotient. A GPU's division may be off, so the remainder corrects it.
INLINE CELLS(int) mean_of(CELLS(int) sum, CELLS(int) weights) {
  sum += weights >> 1;
  const CELLS(int) guess = TO_CELLS(int, TO_CELLS(float, sum) / TO_CELLS(float, weights));
  const CELLS(int) left = sum - guess * weights;
  return guess + (left >> 31) - ((weights - 1 - left) >> 31);
}

// The sample moves as far as its working copy did, and so keeps the bits that the copy lacks.
INLINE CELLS(int) corrected(CELLS(int) sample, CELLS(int) mean, int depth) {
  const CELLS(int) copy = MIN((sample << WORKING_BITS) >> depth, (CELLS(int))((1 << WORKING_BITS) - 1));
  const CELLS(int) change = ((mean - copy) * (1 << depth) + (1 << (WORKING_BITS - 1))) >> WORKING_BITS;
  return CLAMP(sample + change, (CELLS(int))0, (CELLS(int))((1 << depth) - 1));
}

// The three working planes have one layout. The candidates lie on four square grids: in this frame, the
// previous, the next, and this one again. Each has its radius in candidates, or -1, and their spacing.
#define NLM_PARAMETERS                                                                                    \
  INPUT(plane), INPUT(current), global const uchar *restrict previous, global const uchar *restrict next, \
      OUTPUT(result), int2 size, int depth, int4 radii, int4 spacings, WEIGHING in_current,               \
      WEIGHING in_previous, WEIGHING in_next, WEIGHING far_in_current

#define GRIDS 4
#define OF_GRID(grid, first, second, third, fourth) \
  ((grid) == 0 ? (first) : (grid) == 1 ? (second) : (grid) == 2 ? (third) : (fourth))
#define PLANE_OF(grid) OF_GRID(grid, current, previous, next, current)
#define WEIGHING_OF(grid) OF_GRID(grid, in_current, in_previous, in_next, far_in_current)
#define NUMBER_OF(grid, numbers) OF_GRID(grid, numbers.s0, numbers.s1, numbers.s2, numbers.s3)
