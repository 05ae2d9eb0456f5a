// The GPU schedule: a group makes one tile. The first pass lands in local memory, which holds
// TILE_HEIGHT rows of TILE_WIDTH. Horizontal weights lie tap by tap, so that neighbours load together,
// and a work-item uses each for RUN rows.

#define FOR_EACH_TASK(task, count) for (int task = get_local_id(0); task < (count); task += GROUP_SIZE)

// The group's part of the result: x, y, width, height.
INLINE int4 own_tile(int2 size, int2 tile_size) {
  const uint across = (uint)(size.x + tile_size.x - 1) / tile_size.x;
  const uint group = get_group_id(0);
  const int2 corner = (int2)(group % across, group / across) * tile_size;
  return (int4)(corner, min(tile_size, size - corner));
}

#if HORIZONTAL_FIRST

KERNEL resize(INPUT(image), TAPS(x), TAPS(y), int2 size, int2 tile_size, SINK_PARAMETERS) {
  local VEC(ushort) between[CHANNELS][TILE_HEIGHT][TILE_WIDTH / LANES];
  const int4 tile = own_tile(size, tile_size);
  const int top = y_first[tile.y];
  const int rows = y_first[tile.y + tile.w - 1] + y_taps - top;

  FOR_EACH_TASK(task, (rows + RUN - 1) / RUN * TILE_WIDTH) {
    const int column = task % TILE_WIDTH;
    const int row = task / TILE_WIDTH * RUN;
    const int x = min(tile.x + column, size.x - 1);
    global const SAMPLE* from[RUN];
    UNROLL for (int r = 0; r < RUN; ++r) {
      from[r] = (global const SAMPLE*)ROW(image, top + min(row + r, rows - 1)) + x_first[x] * CHANNELS;
    }
    int sums[RUN][CHANNELS] = {{0}};
    _Pragma("unroll 2") for (int t = 0; t < x_taps; ++t) {
      const int weight = x_weights[t * size.x + x];
      UNROLL for (int r = 0; r < RUN; ++r) {
        FOR_EACH_CHANNEL(c, CHANNELS) sums[r][c] += weight * from[r][t * CHANNELS + c];
      }
    }
    UNROLL for (int r = 0; r < RUN; ++r) {
      FOR_EACH_CHANNEL(c, CHANNELS) ((local ushort*)between[c][row + r])[column] = END_FIRST_PASS(sums[r][c]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_TASK(task, tile.w * (TILE_WIDTH / LANES)) {
    const int span = task % (TILE_WIDTH / LANES);
    const int y = tile.y + task / (TILE_WIDTH / LANES);
    if (span * LANES >= tile.z) continue;
    const int row = y_first[y] - top;
    VEC(int) sums[CHANNELS];
    FOR_EACH_CHANNEL(c, CHANNELS) sums[c] = 0;
    _Pragma("unroll 2") for (int t = 0; t < y_taps; ++t) {
      const int weight = y_weights[y * y_taps + t];
      FOR_EACH_CHANNEL(c, CHANNELS) sums[c] += weight * CONVERT(int, between[c][row + t][span]);
    }
    VEC(SAMPLE) pixels[CHANNELS];
    FOR_EACH_CHANNEL(c, CHANNELS) pixels[c] = CONVERT(SAMPLE, END_SECOND_PASS(sums[c]));
    emit(SINK_ARGUMENTS, tile.x + span * LANES, y, pixels);
  }
}

#else

// The vertical pass does not tell channels apart, and takes samples in chunks of 16.
#define PER_WORD (EIGHT_BIT ? 4 : 2)
#define CHUNKS (TILE_WIDTH / 16)

INLINE void add_chunk(int* sums, global const uchar* from, int weight) {
  uint words[16 / PER_WORD];
#if ALIGNED
  UNROLL for (int i = 0; i < 4 / PER_WORD; ++i) {
    const uint4 four = ((global const uint4*)from)[i];
    words[4 * i] = four.s0, words[4 * i + 1] = four.s1, words[4 * i + 2] = four.s2, words[4 * i + 3] = four.s3;
  }
#else
  load_words(from, words, 16 / PER_WORD);
#endif
  UNROLL for (int i = 0; i < 16; ++i) {
    sums[i] += weight * (SAMPLE)(words[i / PER_WORD] >> (i % PER_WORD * (32 / PER_WORD)));
  }
}

KERNEL resize(INPUT(image), TAPS(x), TAPS(y), int2 size, int2 tile_size, SINK_PARAMETERS) {
  local uint4 between[TILE_HEIGHT][2 * CHUNKS];
  const int4 tile = own_tile(size, tile_size);
  const int left = x_first[tile.x] * CHANNELS & ~15;
  const int right = (x_first[tile.x + tile.z - 1] + x_taps) * CHANNELS;

  FOR_EACH_TASK(task, TILE_HEIGHT * CHUNKS) {
    const int chunk = task % CHUNKS;
    if (left + chunk * 16 >= right) continue;
    const int y = min(tile.y + task / CHUNKS, size.y - 1);
    global const uchar* from = ROW(image, y_first[y]) + (left + chunk * 16) * sizeof(SAMPLE);
    global const short* weights = y_weights + y * y_taps;
    int sums[16] = {0};
    _Pragma("unroll 4") for (int t = 0; t < y_taps; ++t, from += image_at.s1) add_chunk(sums, from, weights[t]);
    uint pairs[8];
    UNROLL for (int i = 0; i < 8; ++i) pairs[i] = END_FIRST_PASS(sums[2 * i]) | (uint)END_FIRST_PASS(sums[2 * i + 1]) << 16;
    between[task / CHUNKS][2 * chunk] = (uint4)(pairs[0], pairs[1], pairs[2], pairs[3]);
    between[task / CHUNKS][2 * chunk + 1] = (uint4)(pairs[4], pairs[5], pairs[6], pairs[7]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_TASK(task, TILE_HEIGHT / RUN * tile.z) {
    const int run = (uint)task / (uint)tile.z;
    const int x = tile.x + task - run * tile.z;
    local const ushort* from = (local const ushort*)between[run * RUN] + x_first[x] * CHANNELS - left;
    int sums[RUN][CHANNELS] = {{0}};
    _Pragma("unroll 4") for (int t = 0; t < x_taps; ++t) {
      const int weight = x_weights[t * size.x + x];
      UNROLL for (int r = 0; r < RUN; ++r) {
        FOR_EACH_CHANNEL(c, CHANNELS) sums[r][c] += weight * from[r * TILE_WIDTH + t * CHANNELS + c];
      }
    }
    UNROLL for (int r = 0; r < RUN; ++r) {
      SAMPLE pixel[CHANNELS];
      FOR_EACH_CHANNEL(c, CHANNELS) pixel[c] = END_SECOND_PASS(sums[r][c]);
      if (run * RUN + r < tile.w) emit(SINK_ARGUMENTS, x, tile.y + run * RUN + r, pixel);
    }
  }
}

#endif
