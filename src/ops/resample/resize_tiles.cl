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

KERNEL resize(INPUT(image), TAPS(x), TAPS(y), int2 size, int2 image_size, int2 tile_size, int highest,
              SINK_PARAMETERS) {
  local VEC(ushort) between[CHANNELS][TILE_HEIGHT][TILE_WIDTH / LANES];
  const int4 tile = own_tile(size, tile_size);
  const int top = y_first[tile.y];
  const int rows = y_first[tile.y + tile.w - 1] + y_taps - top;

  FOR_EACH_TASK (task, (rows + RUN - 1) / RUN * TILE_WIDTH) {
    const int column = task % TILE_WIDTH;
    const int row = task / TILE_WIDTH * RUN;
    const int x = min(tile.x + column, size.x - 1);
    global const SAMPLE* from[RUN];
    UNROLL for (int r = 0; r < RUN; ++r) {
      from[r] =
          (global const SAMPLE*)ROW(image, min(top + row + r, image_size.y - 1)) + x_first[x] * CHANNELS;
    }
    int sums[RUN][CHANNELS] = {{0}};
    _Pragma("unroll 2") for (int t = 0; t < x_taps; ++t) {
      const int weight = x_weights[t * size.x + x];
      UNROLL for (int r = 0; r < RUN; ++r) {
        FOR_EACH_CHANNEL (c, CHANNELS) sums[r][c] += weight * from[r][t * CHANNELS + c];
      }
    }
    UNROLL for (int r = 0; r < RUN; ++r) {
      FOR_EACH_CHANNEL (c, CHANNELS)
        ((local ushort*)between[c][row + r])[column] = END_FIRST_PASS(sums[r][c]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_TASK (task, tile.w * (TILE_WIDTH / LANES)) {
    const int span = task % (TILE_WIDTH / LANES);
    const int y = tile.y + task / (TILE_WIDTH / LANES);
    if (span * LANES >= tile.z) continue;
    const int row = y_first[y] - top;
    VEC(int) sums[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) sums[c] = 0;
    _Pragma("unroll 2") for (int t = 0; t < y_taps; ++t) {
      const int weight = y_weights[y * y_taps + t];
      FOR_EACH_CHANNEL (c, CHANNELS) sums[c] += weight * CONVERT(int, between[c][row + t][span]);
    }
    VEC(SAMPLE) pixels[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) pixels[c] = CONVERT(SAMPLE, END_SECOND_PASS(sums[c]));
    emit(SINK_ARGUMENTS, tile.x + span * LANES, y, pixels);
  }
}

#else

// The vertical pass does not tell channels apart, and takes samples in chunks of 16.
#define PER_WORD (EIGHT_BIT ? 4 : 2)
#define CHUNKS (TILE_WIDTH / 16)

INLINE void load_chunk(global const uchar* from, uint* words) {
#if ALIGNED
  UNROLL for (int i = 0; i < 4 / PER_WORD; ++i) vstore4(((global const uint4*)from)[i], i, words);
#else
  load_words(from, words, 16 / PER_WORD);
#endif
}

// Two taps, whose weights are the halves of `weights`.
INLINE void add_chunks(int* sums, const uint* upper, const uint* lower, int weights) {
#if EIGHT_BIT && NVIDIA_DOT_PRODUCT
  UNROLL for (int i = 0; i < 16; i += 2) {
    uint pairs;
    asm("prmt.b32 %0, %1, %2, %3;"
        : "=r"(pairs)
        : "r"(upper[i / 4]), "r"(lower[i / 4]), "r"(i % 4 == 0 ? 0x5140 : 0x7362));
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sums[i]) : "r"(weights), "r"(pairs));
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sums[i + 1]) : "r"(weights), "r"(pairs));
  }
#else
  UNROLL for (int i = 0; i < 16; ++i) {
    const int shift = i % PER_WORD * (32 / PER_WORD);
    sums[i] += (short)weights * (SAMPLE)(upper[i / PER_WORD] >> shift) +
               (weights >> 16) * (SAMPLE)(lower[i / PER_WORD] >> shift);
  }
#endif
}

KERNEL resize(INPUT(image), TAPS(x), TAPS(y), int2 size, int2 image_size, int2 tile_size, int highest,
              SINK_PARAMETERS) {
  local uint4 between[TILE_HEIGHT][2 * CHUNKS];
  const int4 tile = own_tile(size, tile_size);
  const int left = x_first[tile.x] * CHANNELS & ~15;
  const int right = (x_first[tile.x + tile.z - 1] + x_taps) * CHANNELS;

  FOR_EACH_TASK (task, TILE_HEIGHT * CHUNKS) {
    const int chunk = task % CHUNKS;
    if (left + chunk * 16 >= right) continue;
    const int y = min(tile.y + task / CHUNKS, size.y - 1);
    const int top = y_first[y];
    global const uchar* from = ROW(image, top) + (left + chunk * 16) * sizeof(SAMPLE);
    global const int* weights = (global const int*)(y_weights + y * y_taps);
    int sums[16] = {0};
    _Pragma("unroll 2") for (int t = 0; t < y_taps; t += 2, from += 2 * image_at.s1) {
      uint upper[16 / PER_WORD];
      uint lower[16 / PER_WORD];
      load_chunk(from, upper);
      load_chunk(top + t + 1 < image_size.y ? from + image_at.s1 : from, lower);
      add_chunks(sums, upper, lower, *weights++);
    }
    uint pairs[8];
    UNROLL for (int i = 0; i < 8; ++i) pairs[i] =
        END_FIRST_PASS(sums[2 * i]) | (uint)END_FIRST_PASS(sums[2 * i + 1]) << 16;
    between[task / CHUNKS][2 * chunk] = (uint4)(pairs[0], pairs[1], pairs[2], pairs[3]);
    between[task / CHUNKS][2 * chunk + 1] = (uint4)(pairs[4], pairs[5], pairs[6], pairs[7]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_TASK (task, TILE_HEIGHT / RUN * tile.z) {
    const int run = (uint)task / (uint)tile.z;
    const int x = tile.x + task - run * tile.z;
    local const ushort* from = (local const ushort*)between[run * RUN] + x_first[x] * CHANNELS - left;
    int sums[RUN][CHANNELS] = {{0}};
    _Pragma("unroll 4") for (int t = 0; t < x_taps; ++t) {
      const int weight = x_weights[t * size.x + x];
      UNROLL for (int r = 0; r < RUN; ++r) {
        FOR_EACH_CHANNEL (c, CHANNELS) sums[r][c] += weight * from[r * TILE_WIDTH + t * CHANNELS + c];
      }
    }
    SAMPLE pixels[RUN][CHANNELS];
    UNROLL for (int r = 0; r < RUN; ++r) {
      FOR_EACH_CHANNEL (c, CHANNELS) pixels[r][c] = END_SECOND_PASS(sums[r][c]);
    }
    UNROLL for (int r = 0; r < RUN; ++r) {
      if (run * RUN + r >= tile.w) break;
      emit(SINK_ARGUMENTS, x, tile.y + run * RUN + r, pixels[r]);
    }
  }
}

#endif
