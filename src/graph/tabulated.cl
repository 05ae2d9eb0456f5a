// Steps on one 8-bit image of INDEX. Each group runs them once for all 256 values, and looks its pixels up.

#if SCHEDULE_CPU
#define TABLE_SPACE private
#else
#define TABLE_SPACE local
#endif

INLINE void look_up(TABLE_SPACE const RESULT* table, VEC(INDEX) * values, int x, int y, SINK_PARAMETERS) {
  VEC(RESULT) results[RESULT_CHANNELS];
  FOR_EACH_CHANNEL (c, RESULT_CHANNELS) {
    RESULT found[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) found[i] =
        table[c * 256 + LANE(uchar, values[CHANNELS == 1 ? 0 : c], i)];
    results[c] = JOIN(vload, LANES)(0, found);
  }
  store(SINK_ARGUMENTS, x, y, results);
}

KERNEL tabulated(INPUT(image), int2 size, SINK_PARAMETERS) {
  TABLE_SPACE RESULT table[RESULT_CHANNELS][256];
  _Pragma("nounroll") for (int first = get_local_id(0) * LANES; first < 256; first += GROUP_SIZE * LANES) {
    VEC(INDEX) values[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) values[c] = REINTERPRET(INDEX, CONVERT(uchar, first + LANE_NUMBERS));
    VEC(RESULT) results[RESULT_CHANNELS];
    compute(SINK_ARGUMENTS, 0, 0, values, results);
    FOR_EACH_CHANNEL (c, RESULT_CHANNELS) JOIN(vstore, LANES)(results[c], 0, table[c] + first);
  }

#if SAMPLE_BY_SAMPLE
  // Taking the channels apart and weaving them again would cost a processor more than the table does.
  const int end = strip_start(get_global_id(0) + 1, size.y);
  for (int y = strip_start(get_global_id(0), size.y); y < end; ++y) {
    global const uchar* from = ROW(image, y);
    global RESULT* to = (global RESULT*)ROW(target, y);
    _Pragma("unroll 4") for (size_t at = 0; at < size.x * CHANNELS; at += CHANNELS) {
      FOR_EACH_CHANNEL (c, CHANNELS) to[at + c] = table[c][from[at + c]];
    }
  }
#elif SCHEDULE_CPU
  FOR_EACH_SPAN (x, y, size) {
    VEC(INDEX) values[CHANNELS];
    load_pixels(ROW(image, y), x, size.x, values);
    look_up(table[0], values, x, y, SINK_ARGUMENTS);
  }
#else
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_BATCH (first, size) {
    VEC(INDEX) values[BATCH][CHANNELS];
    int2 places[BATCH];
    UNROLL for (int k = 0; k < BATCH; ++k) {
      places[k] = place_in_batch(first, k, size);
      load_pixels(ROW(image, MIN(places[k].y, size.y - 1)), places[k].x, size.x, values[k]);
    }
    UNROLL for (int k = 0; k < BATCH; ++k) {
      if (places[k].y < size.y) look_up(table[0], values[k], places[k].x, places[k].y, SINK_ARGUMENTS);
    }
  }
#endif
}
