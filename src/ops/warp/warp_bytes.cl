// Samples u8 by whole words, for spans that lie well inside the image. `inner` is the image's size, or 0 if
// an offset into it does not fit an int.

// Words are read up to 7 bytes past the last tap, and must not leave the row: a caller's buffer has no slack.
#define SPARE_PIXELS ((7 + CHANNELS - 1) / CHANNELS)

INLINE bool taps_are_inside(VEC(int) left, VEC(int) top, int taps, int2 inner) {
  const uint columns = MAX(inner.x - taps - SPARE_PIXELS + 1, 0);
  const uint rows = MAX(inner.y - taps + 1, 0);
  return !ANY((REINTERPRET(uint, left) >= columns) | (REINTERPRET(uint, top) >= rows));
}

// Further from the image than any tap reaches.
INLINE bool is_far_outside(Places at, int2 size) {
  const int reach = 3 * 128;
  return !ANY((at.x > -reach) & (at.x < 128 * size.x + reach) & (at.y > -reach) &
              (at.y < 128 * size.y + reach));
}

// `count` words from each lane's offset.
INLINE void gather_words(global const uchar* from, VEC(int) offsets, int count, VEC(uint) * words) {
#if SCHEDULE_CPU
  // A processor loads a lane from memory sooner than it takes one out of a register.
  const volatile uint* stored = (const volatile uint*)&offsets;
#define EIGHT_BYTES(lane) as_uint2(LOAD_N(uchar, 8, from + 4 * k + stored[lane]))
#define EIGHT_LANES(i)                                                                                     \
  (uint16)(EIGHT_BYTES(i), EIGHT_BYTES(i + 1), EIGHT_BYTES(i + 2), EIGHT_BYTES(i + 3), EIGHT_BYTES(i + 4), \
           EIGHT_BYTES(i + 5), EIGHT_BYTES(i + 6), EIGHT_BYTES(i + 7))
  // Half as many loads as word by word.
  UNROLL for (int k = 0; k < count; k += 2) {
    const uint16 low = EIGHT_LANES(0);
    const uint16 high = EIGHT_LANES(8);
    words[k] = (uint16)(low.even, high.even);
    if (k + 1 < count) words[k + 1] = (uint16)(low.odd, high.odd);
  }
#else
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    uint own[4];
    load_words(from + (uint)LANE(int, offsets, lane), own, count);
    UNROLL for (int k = 0; k < count; ++k) LANE(uint, words[k], lane) = own[k];
  }
#endif
}

INLINE VEC(int) byte_at(const VEC(uint) * words, int byte) {
  return REINTERPRET(int, words[byte / 4] >> (8 * (byte % 4)) & 255);
}

INLINE bool nearest_bytes(INPUT(image), int2 inner, Places at, VEC(uchar) * pixels) {
  const VEC(int) x = (at.x + 64) >> 7, y = (at.y + 64) >> 7;
  if (!taps_are_inside(x, y, 1, inner)) return false;
  VEC(uint) words[2];
  gather_words(ROW(image, 0), y * (int)image_at.s1 + x * CHANNELS, 1, words);
  FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = CONVERT(uchar, byte_at(words, c));
  return true;
}

// Weights are in 128ths, so these sums are exact, as are those in floats, and their order is free.
INLINE bool bilinear_bytes(INPUT(image), int2 inner, Places at, VEC(uchar) * pixels) {
  if (!taps_are_inside(at.x >> 7, at.y >> 7, 2, inner)) return false;
  const VEC(int) offsets = (at.y >> 7) * (int)image_at.s1 + (at.x >> 7) * CHANNELS;
  const VEC(int) right = at.x & 127, down = at.y & 127;
  VEC(uint) upper[2], lower[2];
  upper[1] = lower[1] = 0;
#if HAS_CPU_BUILTIN(__builtin_prefetch)
  // A row of the result crosses those of the image, so a CPU cannot guess what the next rows will need.
  __builtin_prefetch((const void*)(size_t)(ROW(image, 3) + offsets.s0));
#endif
  gather_words(ROW(image, 0), offsets, (CHANNELS + 1) / 2, upper);
  gather_words(ROW(image, 1), offsets, (CHANNELS + 1) / 2, lower);
#if !SCHEDULE_CPU
  // The weights of a row's two pixels are the halves of a word.
  const VEC(int) across = 128 + right * 0xffff;
  VEC(int) lower_weights = across * down, upper_weights = across * 128 - lower_weights;
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    FOR_EACH_CHANNEL (c, CHANNELS) {
      // Two channels share one word, each with its left and right sample side by side.
      const uint digits = ((c & 2) * 0x1111 + 0x1100 + CHANNELS * 0x1010) & 0x7777;
#define PAIRS(row) pick_bytes(LANE(uint, row[0], lane), LANE(uint, row[1], lane), digits)
      int sum = add_weighed_bytes(8192, LANE(int, upper_weights, lane), PAIRS(upper), c & 1);
      sum = add_weighed_bytes(sum, LANE(int, lower_weights, lane), PAIRS(lower), c & 1);
      LANE(uchar, pixels[c], lane) = sum >> 14;
    }
  }
#else
  FOR_EACH_CHANNEL (c, CHANNELS) {
    // The two rows are the halves of a word.
    const VEC(int) lefts = byte_at(upper, c) | byte_at(lower, c) << 16;
    const VEC(int) rights = byte_at(upper, c + CHANNELS) | byte_at(lower, c + CHANNELS) << 16;
    const VEC(int) levels = lefts * 128 + (rights - lefts) * right;
    const VEC(int) above = levels & 0xffff;
    pixels[c] = CONVERT(uchar, (above * 128 + ((levels >> 16) - above) * down + 8192) >> 14);
  }
#endif
  return true;
}

// The sums of sample_taps(), in the same order.
INLINE bool cubic_bytes(INPUT(image), int2 inner, Places at, VEC(uchar) * pixels) {
  const VEC(int) left = (at.x >> 7) - 1, top = (at.y >> 7) - 1;
  if (!taps_are_inside(left, top, 4, inner)) return false;
  const VEC(int) offsets = top * (int)image_at.s1 + left * CHANNELS;
  VEC(float) across[4], down[4], sums[CHANNELS];
  cubic_weights(at.x, across);
  cubic_weights(at.y, down);
  FOR_EACH_CHANNEL (c, CHANNELS) sums[c] = 0;
  UNROLL_ON_GPU for (int j = 0; j < 4; ++j) {
    VEC(uint) words[4];
    gather_words(ROW(image, j), offsets, CHANNELS, words);
    FOR_EACH_CHANNEL (c, CHANNELS) {
      VEC(float) level = CONVERT(float, byte_at(words, c)) * across[0];
      UNROLL for (int i = 1; i < 4; ++i) level +=
          CONVERT(float, byte_at(words, i * CHANNELS + c)) * across[i];
      sums[c] += level * down[j];
    }
  }
  FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = as_samples(sums[c]);
  return true;
}

#if SCHEDULE_CPU && CHANNELS == 1
INLINE ushort16 tent(short16 distance) {
  return as_ushort16(MAX((short)128 - MAX(distance, -distance), (short16)0));
}

// With more rows than this, gathering is faster.
#define MOST_SHIFTED_ROWS 4

// Where a page is only tilted or bent, a span comes from a few rows, each nearly unshifted, and a CPU weighs
// those faster than it gathers pixels. False where that does not hold.
INLINE bool weigh_shifted_rows(INPUT(image), int2 size, Places at, bool is_straight, uchar16* result) {
  const int16 shifts = at.x - 128 * LANE_NUMBERS;
  const int left = MIN(shifts.s0, shifts.sf) >> 7;
  const int top = MIN(at.y.s0, at.y.sf) >> 7;
  const int rows = (MAX(at.y.s0, at.y.sf) >> 7) + 2 - top;
  if (rows > MOST_SHIFTED_ROWS || left < 0 || left + 2 + LANES > size.x || top < 0 || top + rows > size.y)
    return false;
  const int16 from_left = shifts - 128 * left, from_top = at.y - 128 * top;
  // Along a straight line the ends of the span tell it all.
  if (is_straight ? MAX(from_left.s0, from_left.sf) > 256
                  : ANY((as_uint16(from_left) > 256) | (as_uint16(from_top) >= (uint)(128 * (rows - 1)))))
    return false;
#if HAS_CPU_BUILTIN(__builtin_prefetch)
  // A tilted row soon leaves each row of the image, so a CPU cannot guess what later rows will need.
  __builtin_prefetch((const void*)(size_t)(ROW(image, top + MOST_SHIFTED_ROWS) + left));
#endif
  const short16 x = CONVERT(short, from_left);
  const short16 y = CONVERT(short, from_top);
  ushort16 upper = 0;
  ushort16 lower = 0;
  for (int i = 0; i < rows; ++i) {
    global const uchar* from = ROW(image, top + i) + left;
    ushort16 level = 0;
    UNROLL for (int k = 0; k < 3; ++k) level +=
        CONVERT(ushort, LOAD(uchar, from + k)) * tent(x - (short)(128 * k));
    upper = y >> 7 == (short)i ? level : upper;
    lower = y >> 7 == (short)(i - 1) ? level : lower;
  }
  const int16 sum = CONVERT(int, upper) * 128 + CONVERT(int, as_short16(lower - upper)) * (at.y & 127);
  *result = CONVERT(uchar, (sum + 8192) >> 14);
  return true;
}
#endif

// False for a span near the image's edge, which is left to sample_taps().
INLINE bool sample_bytes(INPUT(image), int2 size, int2 inner, Places at, int kind, int sampling, int border,
                         float4 value, VEC(uchar) * pixels) {
#if SCHEDULE_CPU && CHANNELS == 1
  if (sampling == BILINEAR && weigh_shifted_rows(PASS(image), size, at, kind == AFFINE, pixels)) return true;
#endif
  if (sampling == NEAREST && nearest_bytes(PASS(image), inner, at, pixels)) return true;
  if (sampling == BILINEAR && bilinear_bytes(PASS(image), inner, at, pixels)) return true;
  if (sampling == CUBIC && cubic_bytes(PASS(image), inner, at, pixels)) return true;
  if (border != CONSTANT || !is_far_outside(at, size)) return false;
  FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = SPLAT(uchar, LANE(float, value, c));
  return true;
}
