// Writes a `Block` of blocks.hpp for each 8 by 8 pixels of a page with CHANNELS channels. A span is two
// blocks wide, so the bits of its left block are the high byte of 16.

typedef struct {
  // Of ink pixels, as brightness << 24 | red << 16 | green << 8 | blue.
  uint16 darkest, lightest;
  // Of bare pixels.
  ushort16 sums[CHANNELS];
  uchar16 ink, bare, stray;
} Columns;

INLINE uint span_bits(INPUT(bits), int x, int y) {
  return ((global const ushort*)ROW(bits, y))[(x >> 4) ^ 1];
}

// -1 in the lanes whose bit is set.
INLINE short16 lanes_of(uint bits) {
  return (SPLAT(ushort, bits) & CONVERT(ushort, SPLAT(int, 0x8000) >> LANE_NUMBERS)) != (ushort)0;
}

INLINE void add_ink(Columns* columns, const uchar16* pixels, uint bits) {
  const uint16 red = CONVERT(uint, pixels[0]);
  const uint16 green = CONVERT(uint, pixels[CHANNELS / 2]);
  const uint16 blue = CONVERT(uint, pixels[CHANNELS - 1]);
  const uint16 packed = (red + 2 * green + blue) >> 2 << 24 | red << 16 | green << 8 | blue;
  const short16 lanes = lanes_of(bits);
  const uint16 is_ink = REINTERPRET(uint, CONVERT(int, lanes));
  columns->darkest = MIN(columns->darkest, packed | ~is_ink);
  columns->lightest = MAX(columns->lightest, packed & is_ink);
  columns->ink += CONVERT(uchar, lanes & (short)1);
}

INLINE void add_bare(Columns* columns, const uchar16* pixels, uint bits, uchar visible_below) {
  const uchar16 is_bare = REINTERPRET(uchar, CONVERT(char, lanes_of(bits)));
  uchar16 least = pixels[0];
  FOR_EACH_CHANNEL (c, CHANNELS) {
    columns->sums[c] += CONVERT(ushort, pixels[c] & is_bare);
    least = MIN(least, pixels[c]);
  }
  columns->bare += is_bare & (uchar)1;
  columns->stray += REINTERPRET(uchar, least < visible_below) & is_bare & (uchar)1;
}

// Leaves the result for each block in lanes 0 and 1.
#define FOLD_BLOCKS(v, combine) UNROLL for (int i = 0; i < 3; ++i) v.lo = combine(v.even, v.odd)
#define ADDED(a, b) ((a) + (b))

INLINE void store_colour(global uchar* to, uint packed) {
  UNROLL for (int c = 0; c < 3; ++c) to[c] = packed >> (16 - 8 * c);
}

KERNEL survey_blocks(INPUT(page), INPUT(ink), INPUT(near_ink), INPUT(ground), int2 size, uchar visible_below,
                     OUTPUT(blocks)) {
  const int2 bands = (int2)(size.x, (size.y + 7) >> 3);
  FOR_EACH_SPAN (x, band, bands) {
    const uint inside = 0xffff0000u >> MIN(size.x - x, 16) & 0xffff;
    const int top = band * 8;
    const int bottom = MIN(top + 7, size.y - 1);
    Columns columns;
    columns.darkest = ~0u;
    columns.lightest = 0;
    FOR_EACH_CHANNEL (c, CHANNELS) columns.sums[c] = 0;
    columns.ink = columns.bare = columns.stray = 0;
    uint any_ink = 0;
    uint any_ground = 0;
    for (int y = top; y <= bottom; ++y) {
      uchar16 pixels[CHANNELS];
      load_pixels(ROW(page, y), x, size.x, pixels);
      const uint inked = span_bits(PASS(ink), x, y) & inside;
      if (inked != 0) add_ink(&columns, pixels, inked);
      add_bare(&columns, pixels, ~span_bits(PASS(near_ink), x, y) & inside, visible_below);
      any_ink |= inked;
      any_ground |= span_bits(PASS(ground), x, y) & inside;
    }
    const uint top_ink = span_bits(PASS(ink), x, top) & inside;
    const uint bottom_ink = span_bits(PASS(ink), x, bottom) & inside;
    FOLD_BLOCKS(columns.darkest, MIN);
    FOLD_BLOCKS(columns.lightest, MAX);
    FOR_EACH_CHANNEL (c, CHANNELS) FOLD_BLOCKS(columns.sums[c], ADDED);
    FOLD_BLOCKS(columns.ink, ADDED);
    FOLD_BLOCKS(columns.bare, ADDED);
    FOLD_BLOCKS(columns.stray, ADDED);

    UNROLL for (int i = 0; i < 2; ++i) {
      global uchar* block = ROW(blocks, band) + ((x >> 3) + i) * 16;
      const uint own = 0xff00 >> (8 * i);
      const uint bare = LANE(uchar, columns.bare, i);
      store_colour(block, LANE(uint, columns.darkest, i));
      store_colour(block + 3, LANE(uint, columns.lightest, i));
      UNROLL for (int c = 0; c < 3; ++c) block[6 + c] =
          (LANE(ushort, columns.sums[c % CHANNELS], i) + bare / 2) / MAX(bare, 1u);
      block[9] = LANE(uchar, columns.ink, i);
      block[10] = bare;
      block[11] = LANE(uchar, columns.stray, i);
      block[12] = (any_ground & own) != 0;
      block[13] = (top_ink & own) >> (8 - 8 * i);
      block[14] = (bottom_ink & own) >> (8 - 8 * i);
      block[15] = (any_ink & own) >> (8 - 8 * i);
    }
  }
}
