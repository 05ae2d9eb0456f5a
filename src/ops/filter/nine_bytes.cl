// The 3x3 windows of bytes, for the CPU schedule: their median after packs.cl, or else their sum by whole
// weights after weighted_sums.cl. These take little longer than padding the image would, so they read it
// where it is. The border is no constant, and a row has at least a RUN of samples between its first and last
// pixel.

// As pixkiln::Border.
enum { REPLICATE = 1, MIRROR, REFLECT, WRAP };

// For an index that is at most 1 outside.
INLINE int index_inside(int i, int n, int border) {
  if (i >= 0 && i < n) return i;
  const int from_edge = border == WRAP ? n - 1 : border == MIRROR ? MIN(n - 1, 1) : 0;
  return i < 0 ? from_edge : n - 1 - from_edge;
}

#if MEDIAN

#define RUN PACK_LANES
#define MIDDLE(a, b, c) MAX(MIN(a, b), MIN(MAX(a, b), c))

// The median is the middle one of the rows' greatest minimum, their middle middle, and their least maximum.
INLINE void filter_run(global const uchar* const* taps, const short* weights, int count, long x, int type,
                       global uchar* row) {
  Pack lows[3], middles[3], highs[3];
  UNROLL for (int j = 0; j < 3; ++j) {
    const Pack a = load_pack(taps[3 * j] + x), b = load_pack(taps[3 * j + 1] + x),
               c = load_pack(taps[3 * j + 2] + x);
    lows[j] = MIN(MIN(a, b), c);
    middles[j] = MIDDLE(a, b, c);
    highs[j] = MAX(MAX(a, b), c);
  }
  const Pack low = MAX(MAX(lows[0], lows[1]), lows[2]);
  const Pack middle = MIDDLE(middles[0], middles[1], middles[2]);
  const Pack high = MIN(MIN(highs[0], highs[1]), highs[2]);
  store_pack(row + x, MIDDLE(low, middle, high));
}

#else

#define RUN (4 * LANES)

INLINE void filter_run(global const uchar* const* taps, const short* weights, int count, long x, int type,
                       global uchar* row) {
  VEC(short) sums[4];
  UNROLL for (int i = 0; i < 4; ++i) sums[i] = 0;
  _Pragma("nounroll") for (long t = 0; t < count; ++t) {
    UNROLL for (int i = 0; i < 4; ++i) sums[i] += weights[t] * load_work(taps[t] + x + i * LANES);
  }
  UNROLL for (int i = 0; i < 4; ++i) store_sum(row, x + i * LANES, type, sums[i], 0);
}

#endif

// A strip has `ends`: a run for each tap, in which the samples of a row's first and last pixel are gathered,
// and room for their results. A tap whose weight is 0 is left out.
KERNEL nine_bytes(INPUT(image), int2 size, int channels, int border, short16 all_weights, int type,
                  int result_bytes, global uchar* ends, int ends_bytes, OUTPUT(target)) {
  ends += get_global_id(0) * ends_bytes;
  global uchar* end_results = ends + 9 * RUN;
  global const uchar* end_taps[9];
  int2 places[9];
  short weights[9];
  int count = 0;
  for (int t = 0; t < 9; ++t) {
    end_taps[t] = ends + t * RUN;
    weights[count] = LANE(short, all_weights, t);
    places[count] = (int2)(t % 3, t / 3);
    if (weights[count] != 0) ++count;
  }
  const int last = (size.x - 1) * channels;
  const int first_columns[] = {index_inside(-1, size.x, border) * channels, 0, channels};
  const int last_columns[] = {last - channels, last, index_inside(size.x, size.x, border) * channels};

  const int end = strip_start(get_global_id(0) + 1, size.y);
  for (int y = strip_start(get_global_id(0), size.y); y < end; ++y) {
    global const uchar* taps[9];
    _Pragma("nounroll") for (int t = 0; t < (MEDIAN ? 9 : count); ++t) {
      global const uchar* from = ROW(image, index_inside(y + places[t].y - 1, size.y, border));
      taps[t] = from + (places[t].x - 1) * channels;
      _Pragma("nounroll") for (int c = 0; c < channels; ++c) {
        ends[t * RUN + c] = from[first_columns[places[t].x] + c];
        ends[t * RUN + channels + c] = from[last_columns[places[t].x] + c];
      }
    }
    global uchar* row = ROW(target, y);
    for (long x = channels; x < last; x += RUN) {
      FETCH_AHEAD(ROW(image, y + 2) + x);
      filter_run(taps, weights, count, MIN(x, (long)(last - RUN)), type, row);
    }
    filter_run(end_taps, weights, count, 0, type, end_results);
    _Pragma("nounroll") for (int i = 0; i < channels * result_bytes; ++i) {
      row[i] = end_results[i];
      row[last * result_bytes + i] = end_results[channels * result_bytes + i];
    }
  }
}
