// Copies the kept row of each pair, and has missing_span() make the other. All planes share the launch, which
// on a GPU costs as much as a plane's work, and the results share a buffer.

#define PLANE(n) INPUT(previous##n), INPUT(current##n), INPUT(next##n), ulong4 target##n##_at
#define target0 targets
#define target1 targets
#define target2 targets
#if PLANES == 1
#define ALL_PLANES PLANE(0)
#define ROWS_IN(plane, name) ROWS(name##0)
#else
#define ALL_PLANES PLANE(0), PLANE(1), PLANE(2)
#define ROWS_IN(plane, name) (plane == 0 ? ROWS(name##0) : plane == 1 ? ROWS(name##1) : ROWS(name##2))
#endif

INLINE void store_span(Rows target, int x, int y, VEC(SAMPLE) span) {
  STORE_ALIGNED(SAMPLE, (global uchar*)target.start + y * target.stride + x * (int)sizeof(SAMPLE), span);
}

INLINE void rebuild_pair(const Fields* in, Rows target, int x, int pair, int keeps_top) {
  // A plane of one row has nothing to make another from.
  const int kept = MIN(2 * pair + 1 - keeps_top, in->size.y - 1);
  const int missing = 2 * pair + keeps_top;
  const VEC(SAMPLE) copied = samples_at(in->current, x, kept);
  const bool has_missing = missing < in->size.y && in->size.y > 1;
  if (has_missing) store_span(target, x, missing, CONVERT(SAMPLE, missing_span(in, x, missing)));
  if (!has_missing || kept != missing) store_span(target, x, kept, copied);
}

KERNEL rebuild(ALL_PLANES, global uchar* targets, int2 first_size, int2 other_size, int keeps_top,
               int keeps_first, int within_field, int highest) {
#if SCHEDULE_CPU
  _Pragma("nounroll") for (int plane = 0; plane < PLANES; ++plane) {
#else
  // Each plane has whole groups.
  const uint first_groups = (SPANS(first_size) * ((first_size.y + 1) / 2) + GROUP_SIZE - 1) / GROUP_SIZE;
  const uint other_groups = (SPANS(other_size) * ((other_size.y + 1) / 2) + GROUP_SIZE - 1) / GROUP_SIZE;
  const int plane = (get_group_id(0) >= first_groups) + (get_group_id(0) >= first_groups + other_groups);
  const uint span =
      get_global_id(0) - (plane == 0 ? 0 : first_groups + (plane - 1) * other_groups) * GROUP_SIZE;
  {
#endif
    const Rows previous = ROWS_IN(plane, previous);
    const Rows current = ROWS_IN(plane, current);
    const Rows next = ROWS_IN(plane, next);
    const Rows target = ROWS_IN(plane, target);
    const int2 size = plane == 0 ? first_size : other_size;
    const Fields in = {
        previous, current,      next,   keeps_first ? previous : current, keeps_first ? current : next,
        size,     within_field, highest};
    const int2 pairs = (int2)(size.x, (size.y + 1) / 2);
#if SCHEDULE_CPU
    FOR_EACH_SPAN (x, pair, pairs) rebuild_pair(&in, target, x, pair, keeps_top);
#else
    const int pair = span / SPANS(pairs);
    if (pair < pairs.y) rebuild_pair(&in, target, (span - pair * SPANS(pairs)) * LANES, pair, keeps_top);
#endif
  }
}
