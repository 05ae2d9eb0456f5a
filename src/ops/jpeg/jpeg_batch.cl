// What the host has written at the start of a batch's words: see batch.hpp, whose structs these mirror.

typedef struct {
  uint tables;
  uint quantisers;
  uint scan;
  uint first_block;
  uint luma_across;
  uint luma_blocks;
  uint blocks_per_mcu;
  uint mcus_across;
  uint planes[3];
  uint luma_stride;
  uint chroma_stride;
} JpegFile;

INLINE global const JpegFile* file_in(global const uint* batch, uint number) {
  return (global const JpegFile*)batch + number;
}

// Each work-item of the GPU schedule takes one, and a strip of them in the CPU schedule.
#define FOR_EACH_NUMBER(number, count) FOR_EACH_SPAN (unused, number, ((int2)(1, count)))
