// What the ways to make a missing row share. SAMPLE is uchar or ushort, and WORK holds a sum of a few.

typedef VEC(WORK) Values;

typedef struct {
  global const uchar* start;
  long stride;
} Rows;

#define ROWS(name) ((Rows){name + name##_at.s0, name##_at.s1})

// One plane of the frames around the one being made.
typedef struct {
  Rows previous;
  Rows current;
  Rows next;
  // The two whose missing rows lie just before and just after the kept field in time.
  Rows before;
  Rows after;
  int2 size;
  int within_field;
  int highest;
} Fields;

INLINE VEC(SAMPLE) samples_at(Rows rows, int x, int y) {
  global const uchar* from = rows.start + y * rows.stride + x * (int)sizeof(SAMPLE);
#if ALIGNED
  return LOAD_ALIGNED(SAMPLE, from);
#else
  return LOAD_NEAR(SAMPLE, from);
#endif
}

INLINE Values values_at(Rows rows, int x, int y) {
  return CONVERT(WORK, samples_at(rows, x, y));
}

INLINE Values greater(Values a, Values b) {
  return MAX(a, b);
}

INLINE Values lesser(Values a, Values b) {
  return MIN(a, b);
}

INLINE Values either(Values mask, Values chosen, Values other) {
#ifdef CLANG_ON_CPU
  return mask ? chosen : other;
#else
  return select(other, chosen, mask);
#endif
}

INLINE Values gap(Values a, Values b) {
#ifdef CLANG_ON_CPU
  const Values difference = a - b;
  return difference < (WORK)0 ? -difference : difference;
#else
  return REINTERPRET(WORK, abs_diff(a, b));
#endif
}

// The missing row's two neighbours in time, added.
INLINE Values sum_in_time(const Fields* in, int x, int y) {
  return values_at(in->before, x, y) + values_at(in->after, x, y);
}

// What both filters know of a missing span.
typedef struct {
  Values above;
  Values below;
  Values temporal_sum;
  Values temporal_gap;
  // How far the result may lie from the temporal mean.
  Values motion;
} Surroundings;

INLINE Surroundings look_around(const Fields* in, int x, int y, int up, int down) {
  const Values above = values_at(in->current, x, up);
  const Values below = values_at(in->current, x, down);
  const Values before = values_at(in->before, x, y);
  const Values after = values_at(in->after, x, y);
  const Values past =
      gap(values_at(in->previous, x, up), above) + gap(values_at(in->previous, x, down), below);
  const Values future = gap(values_at(in->next, x, up), above) + gap(values_at(in->next, x, down), below);
  const Values change = gap(before, after);
  const Surroundings around = {above, below, before + after, change,
                               greater(change, greater(past, future)) >> 1};
  return around;
}

// More motion is allowed where the temporal mean would make a comb. The sums are those two rows away.
INLINE Values widened_motion(const Surroundings* around, Values sum_above, Values sum_below) {
  const Values mean = around->temporal_sum >> 1;
  const Values upper = sum_above >> 1;
  const Values lower = sum_below >> 1;
  const Values peak = lesser(mean - greater(around->above, around->below),
                             greater(upper - around->above, lower - around->below));
  // Not as a negated maximum, which NVIDIA's driver 580 compiles wrongly for an H100.
  const Values dip = lesser(lesser(around->above, around->below) - mean,
                            greater(around->above - upper, around->below - lower));
  return greater(around->motion, greater(peak, dip));
}

INLINE Values near_temporal_mean(Values guess, const Surroundings* around, Values motion) {
  const Values mean = around->temporal_sum >> 1;
  return lesser(greater(guess, mean - motion), mean + motion);
}
