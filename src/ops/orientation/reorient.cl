// Pixel (x, y) of the result is the image's at `origin + x * across + y * down`. A span is made for BLOCK
// rows at a time, so that a turn uses much of each cache line that it fetches.
KERNEL reorient(INPUT(image), int2 origin, int2 across, int2 down, int2 size, SINK_PARAMETERS) {
  const int2 blocks = (int2)(size.x, (size.y + BLOCK - 1) / BLOCK);
  FOR_EACH_SPAN (x, block, blocks) {
    for (int y = block * BLOCK; y < min((block + 1) * BLOCK, size.y); ++y) {
      VEC(SAMPLE) pixels[CHANNELS];
      UNROLL for (int i = 0; i < LANES; ++i) {
        const int column = MIN(x + i, size.x - 1);
        global const uchar* row = ROW(image, origin.y + column * across.y + y * down.y);
        const int at = origin.x + column * across.x + y * down.x + (int)image_at.s3;
#if IS_BITS
        LANE(uchar, pixels[0], i) = ((global const uint*)row)[at >> 5] >> (31 - (at & 31)) & 1;
#else
        FOR_EACH_CHANNEL (c, CHANNELS)
          LANE(SAMPLE, pixels[c], i) = ((global const SAMPLE*)row)[at * CHANNELS + c];
#endif
      }
      emit(SINK_ARGUMENTS, x, y, pixels);
    }
  }
}
