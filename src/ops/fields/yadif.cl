// yadif: interpolation along the best of five directions, kept near the temporal mean.

#define REACH 3

// A row's span at each shift from -REACH to REACH. Lanes that would lie outside the row are undefined.
INLINE void shifted_spans(Rows rows, int x, int y, Values* shifted) {
  Values spans[3] = {values_at(rows, MAX(x - LANES, 0), y), values_at(rows, x, y),
                     values_at(rows, x + LANES, y)};
  UNROLL for (int shift = 0; shift <= 2 * REACH; ++shift) {
    Values moved;
    UNROLL for (int i = 0; i < LANES; ++i) {
      const int from = LANES + i + shift - REACH;
      LANE(WORK, moved, i) = LANE(WORK, spans[from / LANES], from % LANES);
    }
    shifted[shift] = moved;
  }
}

// `above` and `below` point at the unshifted spans.
INLINE Values cost_along(const Values* above, const Values* below, int slope) {
  return gap(above[slope - 1], below[-slope - 1]) + gap(above[slope], below[-slope]) +
         gap(above[slope + 1], below[1 - slope]);
}

INLINE Values missing_span(const Fields* in, int x, int y) {
  const int last = in->size.y - 1;
  const int up = y > 0 ? y - 1 : 1;
  const int down = y < last ? y + 1 : y - 1;
  const Surroundings around = look_around(in, x, y, up, down);
  Values motion = around.motion;
  if (y != 1 && y != last - 1)
    motion = widened_motion(&around, sum_in_time(in, x, 2 * up - y), sum_in_time(in, x, 2 * down - y));

  Values upper[2 * REACH + 1];
  Values lower[2 * REACH + 1];
  shifted_spans(in->current, x, up, upper);
  shifted_spans(in->current, x, down, lower);
  const Values lanes = CONVERT(WORK, LANE_NUMBERS);
  const Values inside =
      (lanes >= (WORK)MAX(REACH - x, 0)) & (lanes < (WORK)MIN(in->size.x - REACH - x, LANES));
  Values best = cost_along(upper + REACH, lower + REACH, 0) - (WORK)1;
  Values sum = around.above + around.below;
  UNROLL for (int side = -1; side <= 1; side += 2) {
    // The steeper slope is tried only where the gentler one has won.
    Values wins = inside;
    UNROLL for (int step = 1; step <= 2; ++step) {
      const Values cost = cost_along(upper + REACH, lower + REACH, side * step);
      wins &= cost < best;
      best = either(wins, cost, best);
      sum = either(wins, upper[REACH + side * step] + lower[REACH - side * step], sum);
    }
  }
  return near_temporal_mean(sum >> 1, &around, motion);
}
