// bwdif: cubic interpolation, with high frequencies from the neighbouring fields where they agree.

// FFmpeg 5.1 measures the distance to the top and bottom in bytes where it means rows.
#define EDGE ((int)sizeof(SAMPLE))

INLINE VEC(int) cubic(VEC(int) inner, VEC(int) outer) {
  return 5077 * inner - 981 * outer;
}

// Every lane of the result is 0 to `highest`.
INLINE Values in_range(const Fields* in, Values value) {
  return lesser(greater(value, SPLAT(WORK, 0)), SPLAT(WORK, in->highest));
}

INLINE Values missing_span(const Fields* in, int x, int y) {
  const int last = in->size.y - 1;
  if (y >= 4 && y <= last - 4 && !in->within_field) {
    const Surroundings around = look_around(in, x, y, y - 1, y + 1);
    const Values sum_above = sum_in_time(in, x, y - 2);
    const Values sum_below = sum_in_time(in, x, y + 2);
    const VEC(int) inner = CONVERT(int, around.above + around.below);
    const VEC(int) outer = CONVERT(int, values_at(in->current, x, y - 3) + values_at(in->current, x, y + 3));
    const VEC(int) detail = 5570 * CONVERT(int, around.temporal_sum) -
                            3801 * CONVERT(int, sum_above + sum_below) +
                            1016 * CONVERT(int, sum_in_time(in, x, y - 4) + sum_in_time(in, x, y + 4));
    const Values sharp = CONVERT(WORK, ((detail >> 2) + 4309 * inner - 213 * outer) >> 13);
    const Values smooth = CONVERT(WORK, cubic(inner, outer) >> 13);
    const Values guess = either(gap(around.above, around.below) > around.temporal_gap, sharp, smooth);
    const Values motion = widened_motion(&around, sum_above, sum_below) & (around.motion != (WORK)0);
    return in_range(in, near_temporal_mean(guess, &around, motion));
  }

  const int after = MIN(y + 1, last);
  const int before = MAX(y - 1, 0);
  const int up = y < EDGE ? after : before;
  const int down = y + EDGE > last ? before : after;
  if (in->within_field) {
    const Values inner = values_at(in->current, x, up) + values_at(in->current, x, down);
    const Values outer = values_at(in->current, x, y < 3 * EDGE ? after : y - 3) +
                         values_at(in->current, x, y + 3 * EDGE > last ? before : y + 3);
    return in_range(in, CONVERT(WORK, cubic(CONVERT(int, inner), CONVERT(int, outer)) >> 13));
  }
  const Surroundings around = look_around(in, x, y, up, down);
  Values motion = around.motion;
  if (y >= 2 && y <= last - 2) {
    motion = widened_motion(&around, sum_in_time(in, x, y - 2), sum_in_time(in, x, y + 2)) &
             (around.motion != (WORK)0);
  }
  return in_range(in, near_temporal_mean((around.above + around.below) >> 1, &around, motion));
}
