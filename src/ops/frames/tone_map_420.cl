// Deep 4:2:0 in HDR to planar 4:2:0 in SDR, in one pass. A lane is a chroma sample and its four pixels.
// With INTERLEAVED, U and V take turns in one plane. PAIR holds two SAMPLEs of the result.

INLINE VEC(ushort) deep_span(global const uchar* row, int x) {
  return LOAD_NEAR(ushort, row + 2 * x);
}

// Of the 2 * LANES samples from 2 * x on, the even or the odd ones.
INLINE Floats every_other(global const uchar* row, int x, int odd) {
  const VEC(ushort) left = deep_span(row, 2 * x);
  const VEC(ushort) right = deep_span(row, 2 * x + LANES);
#if SCHEDULE_CPU
  const VEC(int) pairs = (VEC(int))(as_int8(left), as_int8(right));
  return CONVERT(float, pairs >> 16 * odd & 0xffff);
#else
  return CONVERT(float, odd ? (VEC(ushort))(left.odd, right.odd) : (VEC(ushort))(left.even, right.even));
#endif
}

#if INTERLEAVED
#define CHROMA_SPAN(row, x, c) every_other(row, x, c)
#define CHROMA_SAMPLE(row, x, c) ((global const ushort*)(row))[2 * (x) + (c)]
#else
#define CHROMA_SPAN(row, x, c) CONVERT(float, CONVERT(int, deep_span(row, x)))
#define CHROMA_SAMPLE(row, x, c) ((global const ushort*)(row))[x]
#endif

// A chroma sample, and what each column and each row of its four pixels adds to it.
typedef struct {
  Floats in_column[2];
  Floats in_row[2];
} Chroma;

// `across` and `down` weigh the steps to the neighbours before and after, for the first pixel and the second.
INLINE Chroma chroma_around(INPUT(plane), int c, int x, int y, int2 size, float4 across, float4 down,
                            float2 coding) {
  global const uchar* row = ROW(plane, y);
  const Floats own = CHROMA_SPAN(row, x, c);
  const Floats up = CHROMA_SPAN(ROW(plane, MAX(y - 1, 0)), x, c) - own;
  const Floats below = CHROMA_SPAN(ROW(plane, MIN(y + 1, size.y - 1)), x, c) - own;
  Floats left;
  Floats right;
  Floats centre = own;
  LANE(float, left, 0) = CHROMA_SAMPLE(row, MAX(x - 1, 0), c);
  LANE(float, right, LANES - 1) = CHROMA_SAMPLE(row, MIN(x + LANES, size.x - 1), c);
  UNROLL for (int i = 1; i < LANES; ++i) {
    LANE(float, left, i) = LANE(float, centre, i - 1);
    LANE(float, right, i - 1) = LANE(float, centre, i);
  }
  left -= own;
  right = LANE_NUMBERS < size.x - 1 - x ? right - own : SPLAT(float, 0);
  across *= coding.s0;
  down *= coding.s0;
  centre = FMA(own, coding.s0, coding.s1);
  const Chroma around = {{FMA(left, across.s0, FMA(right, across.s1, centre)),
                          FMA(left, across.s2, FMA(right, across.s3, centre))},
                         {FMA(up, down.s0, below * down.s1), FMA(up, down.s2, below * down.s3)}};
  return around;
}

// One row of the matrix, with its offset last. Adding 2^23 leaves the nearest integer in the low bits.
INLINE VEC(uint) coded(const Floats* rgb, float4 row, float highest) {
  const Floats value = FMA(rgb[2], row.s2, FMA(rgb[1], row.s1, FMA(rgb[0], row.s0, row.s3)));
  return REINTERPRET(uint, MIN(value, SPLAT(float, highest)) + 0x1p23f) & 0xffff;
}

// `coding` scales and offsets luma and chroma. `to_rgb` has V's share of red, U's and V's of green, and U's
// of blue. `second` is the share that the second column and the second row have in the result's chroma.
KERNEL tone_map_420(INPUT(luma), INPUT(u), INPUT(v), OUTPUT(result), ulong4 new_u_at, ulong4 new_v_at,
                    int2 luma_size, float4 coding, float4 to_rgb, float4 across, float4 down, float2 second,
                    float4 to_y, float4 to_u, float4 to_v, float highest, TONE_PARAMETERS) {
  const Tones tones = TONES;
  const int2 size = (luma_size + 1) >> 1;
  global uchar* new_u = result;
  global uchar* new_v = result;
  FOR_EACH_SPAN (x, y, size) {
    const Chroma cb = chroma_around(PASS(u), 0, x, y, size, across, down, coding.s23);
    const Chroma cr = chroma_around(PASS(v), 1, x, y, size, across, down, coding.s23);
    Floats rgb[4][3];
    UNROLL for (int row = 0; row < 2; ++row) {
      // The last row or column of an odd size stands in for the one that is missing.
      global const uchar* from = ROW(luma, MIN(2 * y + row, luma_size.y - 1));
      const Floats even = every_other(from, x, 0);
      const Floats samples[2] = {even,
                                 LANE_NUMBERS < (luma_size.x >> 1) - x ? every_other(from, x, 1) : even};
      UNROLL for (int column = 0; column < 2; ++column) {
        const Floats grey = FMA(samples[column], coding.s0, coding.s1);
        const Floats b = cb.in_column[column] + cb.in_row[row];
        const Floats r = cr.in_column[column] + cr.in_row[row];
        Floats* pixel = rgb[2 * row + column];
        pixel[0] = FMA(r, to_rgb.s0, grey);
        pixel[1] = FMA(b, to_rgb.s1, FMA(r, to_rgb.s2, grey));
        pixel[2] = FMA(b, to_rgb.s3, grey);
      }
    }
    to_sdr(rgb, 4, &tones);
    Floats mean[3] = {SPLAT(float, 0), SPLAT(float, 0), SPLAT(float, 0)};
    UNROLL for (int row = 0; row < 2; ++row) {
      VEC(uint) pair = 0;
      UNROLL for (int column = 0; column < 2; ++column) {
        const Floats* pixel = rgb[2 * row + column];
        pair |= coded(pixel, to_y, highest) << (uint)(8 * sizeof(SAMPLE) * column);
        const float share = (column ? second.x : 1 - second.x) * (row ? second.y : 1 - second.y);
        FOR_EACH_CHANNEL (c, 3) mean[c] = FMA(pixel[c], share, mean[c]);
      }
      if (2 * y + row < luma_size.y)
        STORE_ALIGNED(PAIR, ROW(result, 2 * y + row) + x * sizeof(PAIR), CONVERT(PAIR, pair));
    }
    STORE_ALIGNED(SAMPLE, ROW(new_u, y) + x * sizeof(SAMPLE), CONVERT(SAMPLE, coded(mean, to_u, highest)));
    STORE_ALIGNED(SAMPLE, ROW(new_v, y) + x * sizeof(SAMPLE), CONVERT(SAMPLE, coded(mean, to_v, highest)));
  }
}
