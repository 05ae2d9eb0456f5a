// Counts into TABLES tables for each channel, then adds their sums to `counts`, which starts at zero.
// Paper is one value over and over, and one table would make each count wait for the one before.

#if SCHEDULE_CPU

// Tables a multiple of 4 KiB apart would make the processor mistake their entries for each other.
#define TABLE_SIZE 272

KERNEL histogram(INPUT(image), int2 size, global int* counts) {
  uint tables[CHANNELS * TABLES * TABLE_SIZE] = {0};
  const int row_bytes = size.x * CHANNELS;
  const int end = strip_start(get_global_id(0) + 1, size.y);
  for (int y = strip_start(get_global_id(0), size.y); y < end; ++y) {
    global const uchar* row = ROW(image, y);
    int at = 0;
    for (; at + 16 * CHANNELS <= row_bytes; at += 16 * CHANNELS) {
      UNROLL for (int i = 0; i < 16 * CHANNELS;
                  ++i)++ tables[i % (CHANNELS * TABLES) * TABLE_SIZE + (size_t)row[at + i]];
    }
    for (; at < row_bytes; ++at) ++tables[at % CHANNELS * TABLE_SIZE + row[at]];
  }
  for (int bin = 0; bin < CHANNELS * 256; ++bin) {
    uint sum = 0;
    UNROLL for (int table = 0; table < TABLES; ++table) sum +=
        tables[(table * CHANNELS + bin / 256) * TABLE_SIZE + bin % 256];
    if (sum != 0) atomic_add(counts + bin, sum);
  }
}

#else

// A bin's tables lie side by side, so each work-item of a warp has its own bank of local memory.
KERNEL histogram(INPUT(image), int2 size, global int* counts) {
  local uint tables[CHANNELS * 256 * TABLES];
  const int item = get_local_id(0);
  for (int i = item; i < CHANNELS * 256 * TABLES; i += GROUP_SIZE) tables[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  local uint* own = tables + item % TABLES;
  FOR_EACH_BATCH (first, size) {
    uchar16 pixels[BATCH][CHANNELS];
    int inside[BATCH];
    UNROLL for (int k = 0; k < BATCH; ++k) {
      const int2 place = place_in_batch(first, k, size);
      load_pixels(ROW(image, MIN(place.y, size.y - 1)), place.x, size.x, pixels[k]);
      inside[k] = place.y < size.y ? size.x - place.x : 0;
    }
    UNROLL for (int k = 0; k < BATCH; ++k) {
      FOR_EACH_CHANNEL (c, CHANNELS) {
#define COUNT(i) atomic_inc(own + (c * 256 + LANE(uchar, pixels[k][c], i)) * TABLES)
        if (inside[k] >= LANES) {
          UNROLL for (int i = 0; i < LANES; ++i) COUNT(i);
        } else {
          UNROLL for (int i = 0; i < LANES; ++i) if (i < inside[k]) COUNT(i);
        }
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int bin = item; bin < CHANNELS * 256; bin += GROUP_SIZE) {
    uint sum = 0;
    UNROLL for (int table = 0; table < TABLES; ++table) sum += tables[bin * TABLES + (table + bin) % TABLES];
    if (sum != 0) atomic_add(counts + bin, sum);
  }
}

#endif
