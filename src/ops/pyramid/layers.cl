// The layers that one launch of the blender reads, each at one level. At the FINEST that is the caller's
// image and mask; the others are planes of PIXEL and WEIGHT in the layer's `pyramid`.

// As LayerEntry in layer_table.cpp.
typedef struct {
  ulong4 pixels_at, weights_at, coarser_at, coarser_weights_at;
  // In the canvas at this level: where there are pixels, and what the pyramid covers.
  int4 area, span;
} Entry;

// OpenCL has no arrays of buffers.
#define FOR_8_SLOTS(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define FOR_16_SLOTS(DO) FOR_8_SLOTS(DO) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(14) DO(15)
#if SLOTS == 8
#define FOR_EACH_SLOT FOR_8_SLOTS
#else
#define FOR_EACH_SLOT FOR_16_SLOTS
#endif
#define SLOT_PARAMETERS(i) \
  global const uchar *pixels##i, global const uchar *weights##i, global uchar *pyramid##i,
#define LAYERS FOR_EACH_SLOT(SLOT_PARAMETERS) global const Entry *restrict table, int first_entry
#define PICK_SLOT(i) \
  if (i > 0 && slot == i) pixels = pixels##i, weights = weights##i, pyramid = pyramid##i;

// Declares the `entry` and the surfaces of the layer in `slot`.
#define OPEN_LAYER                                        \
  global const Entry* entry = table + first_entry + slot; \
  global const uchar* pixels = pixels0;                   \
  global const uchar* weights = weights0;                 \
  global uchar* pyramid = pyramid0;                       \
  FOR_EACH_SLOT(PICK_SLOT)                                \
  if (!FINEST) pixels = weights = pyramid;                \
  const ulong4 pixels_at = entry->pixels_at;              \
  const ulong4 weights_at = entry->weights_at;            \
  const ulong4 pyramid_at = entry->coarser_at

// A gathering launch makes a region of the canvas from `count` layers. Where more overlap than it has slots,
// the sums wait in `partial`: a launch that `resumes` starts with them, and all but the one that `ends` leave
// them there.
#define REGION int count, int4 region, global uchar *partial, int resumes, int ends
#define WAITING(T, column, pair) \
  ((global T*)partial)[(size_t)(pair) * ((region.z + LANES - 1) / LANES) + (column) / LANES]

// A bit for each slot whose layer has pixels in two rows of a span.
INLINE uint slots_met(global const Entry* entries, int count, int x, int y) {
  uint met = 0;
  for (int slot = 0; slot < count; ++slot) {
    const int4 area = entries[slot].area;
    met |= ((uint)(x + LANES - 1 - area.x) < area.z + LANES - 1 & (uint)(y + 1 - area.y) <= area.w) << slot;
  }
  return met;
}

// In the order of feeding, in which floats must be added.
#define FOR_EACH_LAYER_MET(x, y)                                                                            \
  for (uint met = slots_met(table + first_entry, count, x, y), slot; slot = 31 - clz(met & -met), met != 0; \
       met &= met - 1)

#if WEIGHT_IS_FLOAT
#define WEIGHT_OF(T, mask) ((mask)*0x1.010102p-8f)  // 1/255
#else
#define WEIGHT_OF(T, mask) ((mask) + MIN(mask, (T)1))
#endif
