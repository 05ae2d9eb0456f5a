// For each block of `current`, the place in `other` that differs least from it. The search covers `reach`
// around twice the vector of the coarser level, if there is one, and no motion at all.

// On a GPU a group takes a block, and its work-items share the places.
KERNEL match_blocks(INPUT(current), INPUT(other), int2 size, int reach, global const int2* coarser,
                    int2 coarser_blocks, global int2* motion) {
  const int2 blocks = (size + 15) >> 4;
  const int side = 2 * reach + 1;
#if SCHEDULE_CPU
  const int end = strip_start(get_global_id(0) + 1, blocks.x * blocks.y);
  for (int block = strip_start(get_global_id(0), blocks.x * blocks.y); block < end; ++block) {
#else
  local int bests[GROUP_SIZE];
  const int block = get_group_id(0);
  {
#endif
    const int2 corner = 16 * (int2)(block % blocks.x, block / blocks.x);
    int2 guess = 0;
    if (coarser_blocks.x > 0) guess = 2 * coarser[(corner.y >> 5) * coarser_blocks.x + (corner.x >> 5)];
    // The search stays within the margin.
    guess.x = CLAMP(guess.x, reach - MARGIN - corner.x, size.x + MARGIN - 16 - reach - corner.x);
    guess.y = CLAMP(guess.y, reach - MARGIN - corner.y, size.y + MARGIN - 16 - reach - corner.y);
#define VECTOR_AT(place) \
  ((place) == 0 ? (int2)0 : guess - reach + (int2)(((place)-1) % side, ((place)-1) / side))

    // The cost, above the number of its place.
    int best = INT_MAX;
    for (int place = get_local_id(0); place <= side * side; place += GROUP_SIZE) {
      const int2 vector = VECTOR_AT(place);
      const int2 there = corner + vector;
      ushort16 sums = 0;
      for (int row = 0; row < 16; ++row) {
        sums += magnitude(LOAD_ALIGNED(short, ROW(current, corner.y + row) + 2 * corner.x) -
                          WORKING_SPAN(other, there.x, there.y + row));
      }
      // Among places that differ only by noise, one would win by chance. The expected ones get a head start.
      int cost = sum_of_lanes(sums);
      if (place == 0 || (vector.x == guess.x && vector.y == guess.y)) cost -= cost >> 4;
      best = MIN(best, cost << 10 | place);
    }
#if !SCHEDULE_CPU
    bests[get_local_id(0)] = best;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    for (int item = 1; item < GROUP_SIZE; ++item) best = MIN(best, bests[item]);
#endif
    motion[block] = VECTOR_AT(best & 1023);
  }
}
