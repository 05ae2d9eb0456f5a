// The GPU schedule: a group makes one tile. The first pass lands in local memory, which holds
// TILE_HEIGHT rows of TILE_WIDTH. Horizontal weights lie tap by tap or pair by pair, so that neighbours load
// together, and a work-item uses each for RUN rows.

#define FOR_EACH_TASK(task, count) \
  _Pragma("nounroll") for (uint task = get_local_id(0); task < (count); task += GROUP_SIZE)

// The group's part of the result.
typedef struct {
  int x, y, width, height;
} Tile;

INLINE Tile own_tile(int2 size, int2 tile_size) {
  const int x = get_group_id(0) * tile_size.x;
  const int y = get_group_id(1) * tile_size.y;
  const Tile tile = {x, y, MIN(tile_size.x, size.x - x), MIN(tile_size.y, size.y - y)};
  return tile;
}

#define PER_WORD (EIGHT_BIT ? 4 : 2)

#if HORIZONTAL_FIRST

// Pairs of taps that are loaded at once, and whose weights are the halves of an int.
#define PAIRS 3
#define PAIR_WORDS ((2 * PAIRS * CHANNELS + PER_WORD - 1) / PER_WORD)

INLINE void add_pairs(int* sums, global const uchar* from, const int* weights) {
  uint words[PAIR_WORDS];
  load_words(from, words, PAIR_WORDS);
  UNROLL for (int i = 0; i < PAIRS; ++i) {
    FOR_EACH_CHANNEL (c, CHANNELS) {
      const int a = 2 * i * CHANNELS + c;
      const int b = a + CHANNELS;
#if !EIGHT_BIT
      sums[c] += (short)weights[i] * (ushort)(words[a / 2] >> a % 2 * 16) +
                 (weights[i] >> 16) * (ushort)(words[b / 2] >> b % 2 * 16);
#elif CHANNELS == 1
      sums[c] = add_weighed_bytes(sums[c], weights[i], words[a / 4], a % 4);
#else
      sums[c] = add_weighed_bytes(sums[c], weights[i],
                                  pick_bytes(words[a / 4], words[b / 4], a % 4 | (4 + b % 4) << 4), false);
#endif
    }
  }
}

KERNEL resize(INPUT(image), PLAN_PARAMETERS, int2 size, int2 image_size, int2 tile_size, int highest,
              SINK_PARAMETERS) {
  global const int* x_first = first_inputs(tables, x_places);
  global const short* x_weights = tap_weights(tables, x_places);
  const int x_taps = tap_count(x_places);
  global const int* y_first = first_inputs(tables, y_places);
  global const short* y_weights = tap_weights(tables, y_places);
  const int y_taps = tap_count(y_places);
  local uint4 between[CHANNELS][TILE_HEIGHT][TILE_WIDTH / LANES];
  const Tile tile = own_tile(size, tile_size);
  const int top = y_first[tile.y];
  const int rows = y_first[tile.y + tile.height - 1] + y_taps - top;

  FOR_EACH_TASK (task, (rows + RUN - 1) / RUN * TILE_WIDTH) {
    const int column = task % TILE_WIDTH;
    const int row = task / TILE_WIDTH * RUN;
    const int x = min(tile.x + column, size.x - 1);
    int sums[RUN][CHANNELS];
    UNROLL for (int r = 0; r < RUN; ++r) FOR_EACH_CHANNEL (c, CHANNELS) sums[r][c] = HALF_OF(FIRST_SHIFT);
    _Pragma("nounroll") for (int t = 0; t < x_taps; t += 2 * PAIRS) {
      int weights[PAIRS];
      UNROLL for (int i = 0; i < PAIRS; ++i) weights[i] =
          t + 2 * i < x_taps ? ((global const int*)x_weights)[(t / 2 + i) * size.x + x] : 0;
      const int offset = (x_first[x] + t) * CHANNELS * sizeof(SAMPLE);
      UNROLL for (int r = 0; r < RUN; ++r)
          add_pairs(sums[r], ROW(image, MIN(top + row + r, image_size.y - 1)) + offset, weights);
    }
    UNROLL for (int r = 0; r < RUN; ++r) {
      FOR_EACH_CHANNEL (c, CHANNELS)
        ((local ushort*)between[c][row + r])[column] = END_FIRST_PASS(sums[r][c]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_TASK (task, tile.height * (TILE_WIDTH / LANES)) {
    const int span = task % (TILE_WIDTH / LANES);
    const int y = tile.y + task / (TILE_WIDTH / LANES);
    if (span * LANES >= tile.width) continue;
    const int row = y_first[y] - top;
    // A word holds two samples. Weighing it whole spares taking out the lower one.
    uint4 words[CHANNELS];
    uint4 upper[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) {
      words[c] = HALF_OF(14) * 0x10001u;
      upper[c] = HALF_OF(14);
    }
    _Pragma("unroll 3") for (int t = 0; t < y_taps; t += 2) {
      const int weights = *(global const int*)(y_weights + y * y_taps + t);
      FOR_EACH_CHANNEL (c, CHANNELS) {
        const uint4 a = between[c][row + t][span];
        const uint4 b = between[c][row + t + 1][span];
        words[c] += (uint)(short)weights * a + (uint)(weights >> 16) * b;
        upper[c] += (uint)(short)weights * (a >> 16) + (uint)(weights >> 16) * (b >> 16);
      }
    }
    VEC(SAMPLE) pixels[CHANNELS];
    FOR_EACH_CHANNEL (c, CHANNELS) {
      const uint4 lower = words[c] - (upper[c] << 16);
      const int8 sums = as_int8((uint8)(lower, upper[c]).s04152637);
      pixels[c] = CONVERT(SAMPLE, END_SECOND_PASS(sums));
    }
    emit(SINK_ARGUMENTS, tile.x + span * LANES, y, pixels);
  }
}

#else

// The vertical pass does not tell channels apart, and takes samples in chunks of 16.
#define CHUNKS (TILE_WIDTH / 16)

// For AVX-512, PoCL 6 miscompiles a chain that is unrolled over the rows of a run.
#ifdef __x86_64__
#define UNROLL_UNLESS_X86 _Pragma("nounroll")
#else
#define UNROLL_UNLESS_X86 UNROLL
#endif

INLINE void load_chunk(global const uchar* from, uint* words) {
#if ALIGNED
  UNROLL for (int i = 0; i < 4 / PER_WORD; ++i) vstore4(((global const uint4*)from)[i], i, words);
#else
  load_words(from, words, 16 / PER_WORD);
#endif
}

// Two taps, whose weights are the halves of `weights`.
INLINE void add_chunks(int* sums, const uint* upper, const uint* lower, int weights) {
#if EIGHT_BIT
  UNROLL for (int i = 0; i < 16; ++i) {
    const uint pairs = pick_bytes(upper[i / 4], lower[i / 4], i % 4 < 2 ? 0x5140 : 0x7362);
    sums[i] = add_weighed_bytes(sums[i], weights, pairs, i % 2);
  }
#else
  UNROLL for (int i = 0; i < 16; ++i) {
    const int shift = i % PER_WORD * (32 / PER_WORD);
    sums[i] += (short)weights * (SAMPLE)(upper[i / PER_WORD] >> shift) +
               (weights >> 16) * (SAMPLE)(lower[i / PER_WORD] >> shift);
  }
#endif
}

KERNEL resize(INPUT(image), PLAN_PARAMETERS, int2 size, int2 image_size, int2 tile_size, int highest,
              SINK_PARAMETERS) {
  global const int* x_first = first_inputs(tables, x_places);
  global const short* x_weights = tap_weights(tables, x_places);
  const int x_taps = tap_count(x_places);
  global const int* y_first = first_inputs(tables, y_places);
  global const short* y_weights = tap_weights(tables, y_places);
  const int y_taps = tap_count(y_places);
  local uint4 between[TILE_HEIGHT][2 * CHUNKS];
  const Tile tile = own_tile(size, tile_size);
  // Chunks of a view start where those of its whole do.
  const int skew = ALIGNED ? image_at.s0 % 16 / sizeof(SAMPLE) : 0;
  const int left = ((x_first[tile.x] * CHANNELS + skew) & ~15) - skew;
  const int right = (x_first[tile.x + tile.width - 1] + x_taps) * CHANNELS;

  // A band of rows shares its loads. Its taps are those of all its rows, whose weights lie pair by pair.
  FOR_EACH_TASK (task, TILE_HEIGHT / BAND * CHUNKS) {
    const int chunk = task % CHUNKS;
    const int row = task / CHUNKS * BAND;
    if (left + chunk * 16 >= right) continue;
    const int band = (uint)MIN(tile.y + row, size.y - 1) / BAND;
    const int top = y_first[band];
    const int offset = (left + chunk * 16) * (int)sizeof(SAMPLE);
    global const int* weights = (global const int*)(y_weights + band * BAND * y_taps);
    int sums[BAND][16];
    UNROLL for (int i = 0; i < BAND * 16; ++i) sums[i / 16][i % 16] = HALF_OF(FIRST_SHIFT);
    _Pragma("unroll 2") for (int t = 0; t < y_taps; t += 2, weights += BAND) {
      uint upper[16 / PER_WORD];
      uint lower[16 / PER_WORD];
      load_chunk(ROW(image, MIN(top + t, image_size.y - 1)) + offset, upper);
      load_chunk(ROW(image, MIN(top + t + 1, image_size.y - 1)) + offset, lower);
      UNROLL for (int r = 0; r < BAND; ++r) add_chunks(sums[r], upper, lower, weights[r]);
    }
    UNROLL for (int r = 0; r < BAND; ++r) {
      uint pairs[8];
      UNROLL for (int i = 0; i < 8; ++i) pairs[i] =
          pick_bytes(END_FIRST_PASS(sums[r][2 * i]), END_FIRST_PASS(sums[r][2 * i + 1]), 0x5410);
      UNROLL for (int i = 0; i < 2; ++i) between[row + r][2 * chunk + i] = vload4(i, pairs);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_TASK (task, TILE_HEIGHT / RUN * tile.width) {
    const int run = TILE_HEIGHT == RUN ? 0 : TILE_HEIGHT == 2 * RUN ? task >= tile.width : task / tile.width;
    const int x = tile.x + task - run * tile.width;
    local const ushort* from = (local const ushort*)between[run * RUN] + x_first[x] * CHANNELS - left;
    int sums[RUN][CHANNELS];
    UNROLL for (int r = 0; r < RUN; ++r) FOR_EACH_CHANNEL (c, CHANNELS) sums[r][c] = HALF_OF(14);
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
    UNROLL_UNLESS_X86 for (int r = 0; r < RUN; ++r) {
      if (run * RUN + r < tile.height) emit(SINK_ARGUMENTS, x, tile.y + run * RUN + r, pixels[r]);
    }
  }
}

#endif
