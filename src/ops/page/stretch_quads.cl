// The last step to the model's input, in place: the greys of each quad become relative to those around it,
// and the contrast joins its mean and colour.

// A span's quads lie between the centres of these cells, counted from the one before its first.
#if LANES == 16
#define CELLS_AT(plane, x, y) LOAD_N(uint, 8, WORDS_AT(levels, plane, (x) / 4, y))
#define NEAR_CELLS uint8
#define LEFT_CELLS s0011112222333344
#define RIGHT_CELLS s1122223333444455
#define OWN_CELLS s1111222233334444
#else
#define CELLS_AT(plane, x, y) LOAD_N(uint, 4, WORDS_AT(levels, plane, (x) / 4, y))
#define NEAR_CELLS uint4
#define LEFT_CELLS s0011
#define RIGHT_CELLS s1122
#define OWN_CELLS s1111
#endif

KERNEL stretch_quads(INPUT(levels), int2 size, OUTPUT(quads)) {
  const VEC(uint) across = CONVERT(uint, 2 * ((LANE_NUMBERS + 2) & 3) + 1);
  FOR_EACH_SPAN (x, y, size) {
    // Weights are in eighths, so neither half of a word overflows.
    const uint down = 2 * ((y + 2) & 3) + 1;
    const NEAR_CELLS cells = CELLS_AT(0, x, MAX((y + 2) / 4 - 1, 0)) * (8 - down) +
                             CELLS_AT(0, x, MIN((y + 2) / 4, size.y / 4 - 1)) * down;
    const VEC(uint) both = cells.LEFT_CELLS * (8 - across) + cells.RIGHT_CELLS * across;
    const VEC(int) middle_times_4 = CONVERT(int, (both & 0xffff) >> 5);
    const VEC(int) gain = CONVERT(int, both >> 22);
    const VEC(int) greys = LOAD_ALIGNED(int, WORDS_AT(quads, 0, x, y));
    VEC(int) stretched = 0;
    FOR_EACH_CHANNEL (c, 4) {
      const VEC(int) value = 64 + (((4 * (greys >> 8 * c & 255) - middle_times_4) * gain + 128) >> 8);
      stretched |= CLAMP(value, SPLAT(int, 0), SPLAT(int, 127)) << 8 * c;
    }
    store_activations(WORDS_AT(quads, 0, x, y), x, size.x, stretched);
    const NEAR_CELLS contrasts = CELLS_AT(1, x, y / 4);
    store_activations(WORDS_AT(quads, 1, x, y), x, size.x,
                      LOAD_ALIGNED(int, WORDS_AT(quads, 1, x, y)) | CONVERT(int, contrasts.OWN_CELLS) << 24);
  }
}
