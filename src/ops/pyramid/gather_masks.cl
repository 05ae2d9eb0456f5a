// A region of the result's mask: 255 where any layer's is not zero. A work-item makes two rows of a span.

typedef struct {
  uchar16 rows[2];
} Marks;

// Zero outside the mask.
INLINE void add_marks(Marks* marks, INPUT(mask), int2 size, int x, int y) {
  if (x >= 0 && x + LANES <= size.x && y >= 0 && y + 2 <= size.y) {
    UNROLL for (int i = 0; i < 2; ++i) marks->rows[i] |= LOAD_NEAR(uchar, ROW(mask, y + i) + x);
    return;
  }
  uchar found[2 * LANES];
  UNROLL_ON_GPU for (int i = 0; i < 2 * LANES; ++i) {
    const int2 at = (int2)(x + i % LANES, y + i / LANES);
    found[i] = (uint)at.x < size.x && (uint)at.y < size.y ? ROW(mask, at.y)[at.x] : 0;
  }
  UNROLL for (int i = 0; i < 2; ++i) marks->rows[i] |= vload16(i, found);
}

KERNEL gather_masks(LAYERS, REGION, SINK_PARAMETERS) {
  const int2 pairs = (int2)(region.z, (region.w + 1) / 2);
  FOR_EACH_SPAN (column, pair, pairs) {
    const int x = region.x + column;
    const int y = region.y + 2 * pair;
    Marks marks = {0};
    if (resumes) marks = WAITING(Marks, column, pair);
    FOR_EACH_LAYER_MET (x, y) {
      OPEN_LAYER;
      const int4 area = entry->area;
      add_marks(&marks, PASS(weights), area.zw, x - area.x, y - area.y);
    }
    if (!ends) {
      WAITING(Marks, column, pair) = marks;
      continue;
    }
    UNROLL for (int i = 0; i < 2; ++i) {
      const uchar16 covered = as_uchar16(marks.rows[i] != (uchar)0);
      if (2 * pair + i < region.w) emit(SINK_ARGUMENTS, x, y + i, &covered);
    }
  }
}
