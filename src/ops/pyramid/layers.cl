// How the blender's kernels reach their layers. The host's half is layer_table.cpp.
//
// One launch takes up to SLOTS layers, all at the same level. At the FINEST level a layer is the caller's
// image and mask. All its coarser levels share one buffer, its pyramid, as planes of PIXEL and of WEIGHT.

// Where one level of a layer lies in the layer's buffers. It must match LayerEntry in layer_table.cpp.
typedef struct {
  ulong4 pixels_at, weights_at, coarser_pixels_at, coarser_weights_at;
  int4 area, span;
} Entry;

// One level of a layer, and the next coarser one. ROW(layer.pixels, y) and PASS(layer.pixels) work on each of
// the four surfaces.
typedef struct {
  global const uchar* pixels;
  ulong4 pixels_at;
  global const uchar* weights;
  ulong4 weights_at;
  global uchar* coarser_pixels;
  ulong4 coarser_pixels_at;
  global uchar* coarser_weights;
  ulong4 coarser_weights_at;
  // The part of the canvas in which this level has pixels, as x, y, width and height.
  int4 area;
  // The part that the pyramid covers: the area, and a margin into which the filters spread it.
  int4 span;
} Layer;

// OpenCL has no arrays of buffers, so a kernel has three parameters for each slot. It declares them as
// LAYER_PARAMETERS, and hands them on as LAYER_ARGUMENTS. Slot i has the entry `table[first_entry + i]`.
#define FOR_8_SLOTS(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#if SLOTS == 8
#define FOR_EACH_SLOT(DO) FOR_8_SLOTS(DO)
#else
#define FOR_EACH_SLOT(DO) FOR_8_SLOTS(DO) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(14) DO(15)
#endif
#define SLOT_PARAMETERS(i) \
  global const uchar *image##i, global const uchar *mask##i, global uchar *pyramid##i,
#define SLOT_ARGUMENTS(i) image##i, mask##i, pyramid##i,
#define LAYER_PARAMETERS FOR_EACH_SLOT(SLOT_PARAMETERS) global const Entry *restrict table, int first_entry
#define LAYER_ARGUMENTS FOR_EACH_SLOT(SLOT_ARGUMENTS) table, first_entry

INLINE Layer layer_in_slot(LAYER_PARAMETERS, int slot) {
  // A chain of comparisons keeps the pointers in registers. An array with a variable index would not.
  global const uchar* image = image0;
  global const uchar* mask = mask0;
  global uchar* pyramid = pyramid0;
#define TAKE_IF_WANTED(i) \
  if (i > 0 && slot == i) image = image##i, mask = mask##i, pyramid = pyramid##i;
  FOR_EACH_SLOT(TAKE_IF_WANTED)
#undef TAKE_IF_WANTED

  global const Entry* entry = table + first_entry + slot;
  Layer layer;
  layer.pixels = FINEST ? image : pyramid;
  layer.pixels_at = entry->pixels_at;
  layer.weights = FINEST ? mask : pyramid;
  layer.weights_at = entry->weights_at;
  layer.coarser_pixels = pyramid;
  layer.coarser_pixels_at = entry->coarser_pixels_at;
  layer.coarser_weights = pyramid;
  layer.coarser_weights_at = entry->coarser_weights_at;
  layer.area = entry->area;
  layer.span = entry->span;
  return layer;
}

// The rest serves the two gathering kernels. A launch of either makes one `region` of the canvas from `count`
// layers, and each of its work-items makes a block: LANES pixels in each of two rows.

// A bit for each slot whose layer has pixels in the block at `x`, `y`.
INLINE uint slots_in_block(global const Entry* entries, int count, int x, int y) {
  uint slots = 0;
  for (int slot = 0; slot < count; ++slot) {
    const int4 area = entries[slot].area;
    // As an unsigned number, a negative distance is too large. So one comparison tests both ends.
    const bool meets_columns = (uint)(x + LANES - 1 - area.x) < area.z + LANES - 1;
    const bool meets_rows = (uint)(y + 1 - area.y) <= area.w;
    slots |= (meets_columns & meets_rows) << slot;
  }
  return slots;
}

// Slots are taken from the lowest up. That is the order of feeding, on which a sum of floats depends.
INLINE int lowest_slot(uint slots) {
  return 31 - clz(slots & -slots);
}

INLINE uint without_lowest_slot(uint slots) {
  return slots & (slots - 1);
}

// A region with more layers than slots takes several launches, and between them each block's sums wait in a
// buffer, at this index. A launch that `resumes` starts from those sums. Only the one that `ends` emits
// pixels.
INLINE size_t block_index(int4 region, int column, int pair_of_rows) {
  const int blocks_across = (region.z + LANES - 1) / LANES;
  return (size_t)pair_of_rows * blocks_across + column / LANES;
}
