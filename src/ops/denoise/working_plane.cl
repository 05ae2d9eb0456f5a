// A plane in the denoiser's own form: WORKING_BITS in shorts, with a margin in which the edges repeat. With
// `follows`, each block comes from where its motion vector points. `shift` is how much smaller than luma the
// plane is, as powers of two.
KERNEL working_plane(INPUT(plane), int2 size, int depth, OUTPUT(result), int2 padded_size, int follows,
                     global const int2* motion, int2 blocks, int2 shift) {
  FOR_EACH_SPAN (x, y, padded_size) {
    int2 from = (int2)(x, y) - MARGIN;
    if (follows) {
      const int column = CLAMP((from.x << shift.x) >> 4, 0, blocks.x - 1);
      const int row = CLAMP((from.y << shift.y) >> 4, 0, blocks.y - 1);
      from += (motion[row * blocks.x + column] + (((int2)1 << shift) >> 1)) >> shift;
    }
    global const SAMPLE* samples = (global const SAMPLE*)ROW(plane, CLAMP(from.y, 0, size.y - 1));
    VEC(SAMPLE) span;
    if (from.x >= 0 && from.x + LANES <= size.x) {
      span = LOAD_NEAR(SAMPLE, samples + from.x);
    } else {
      UNROLL for (int i = 0; i < LANES; ++i) LANE(SAMPLE, span, i) =
          samples[CLAMP(from.x + i, 0, size.x - 1)];
    }
    const VEC(int) scaled = (CONVERT(int, span) << WORKING_BITS) >> depth;
    STORE_ALIGNED(short, ROW(result, y) + 2 * x,
                  CONVERT(short, MIN(scaled, SPLAT(int, (1 << WORKING_BITS) - 1))));
  }
}
