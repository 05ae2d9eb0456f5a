// Three sums for every `step`th block across and down, which noise.cpp reads as BlockNoise. Samples that are
// not between `limits` count as clipped.
KERNEL survey_noise(INPUT(current), INPUT(next), int2 blocks, int step, int2 limits, global int* results,
                    int first_result) {
  const int2 size = (int2)(16 * blocks.x, blocks.y);
  FOR_EACH_SPAN (across, down, size) {
    const int x = across * step;
    ushort16 fine = 0;
    ushort16 to_next = 0;
    short16 clipped = 0;
    _Pragma("nounroll") for (int y = 16 * down * step; y < 16 * down * step + 16; ++y) {
      const short16 own = WORKING_SPAN(current, x, y);
      // Slopes, and edges along rows or columns, drop out of this difference.
      fine += magnitude(own - WORKING_SPAN(current, x + 1, y) - WORKING_SPAN(current, x, y + 1) +
                        WORKING_SPAN(current, x + 1, y + 1)) >>
              1;
      to_next += magnitude(own - WORKING_SPAN(next, x, y));
      clipped -= (own <= (short)limits.s0) | (own >= (short)limits.s1);
    }
    global int* sums = results + 3 * (first_result + down * blocks.x + across / 16);
    sums[0] = sum_of_lanes(fine);
    sums[1] = sum_of_lanes(to_next);
    sums[2] = sum_of_lanes(as_ushort16(clipped));
  }
}
