// A region of the result's mask: 255 where any layer's is not zero. layers.cl explains the parameters.

typedef struct {
  uchar16 rows[2];
} Marks;

// Adds the block at `x`, `y` of a mask of this size. Outside it, a mask counts as zero.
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

KERNEL gather_masks(LAYER_PARAMETERS, int count, int4 region, global Marks* waiting, int resumes, int ends,
                    SINK_PARAMETERS) {
  const int2 pairs = (int2)(region.z, (region.w + 1) / 2);
  FOR_EACH_SPAN (column, pair, pairs) {
    const int x = region.x + column;
    const int y = region.y + 2 * pair;
    Marks marks = {0};
    if (resumes) marks = waiting[block_index(region, column, pair)];
    for (uint slots = slots_in_block(table + first_entry, count, x, y); slots != 0;
         slots = without_lowest_slot(slots)) {
      const Layer layer = layer_in_slot(LAYER_ARGUMENTS, lowest_slot(slots));
      add_marks(&marks, PASS(layer.weights), layer.area.zw, x - layer.area.x, y - layer.area.y);
    }
    if (!ends) {
      waiting[block_index(region, column, pair)] = marks;
      continue;
    }
    UNROLL for (int i = 0; i < 2; ++i) {
      const uchar16 covered = as_uchar16(marks.rows[i] != (uchar)0);
      if (2 * pair + i < region.w) emit(SINK_ARGUMENTS, x, y + i, &covered);
    }
  }
}
