// Non-local means for a CPU. A tile's sums stay in the cache while the candidates pass over it, and each
// cell's squared differences serve the nine patches that hold it.

#define TILE_SPANS (TILE_WIDTH / 16)
#define TILE_ROWS (TILE_HEIGHT / 2)

// For each two lanes, the sum of their products.
INLINE int8 pair_products(short16 a, short16 b) {
#if HAS_CPU_BUILTIN(__builtin_ia32_pmaddwd256) && defined(__AVX2__)
  return __builtin_ia32_pmaddwd256(a, b);
#else
  const int8 x = as_int8(a);
  const int8 y = as_int8(b);
  return (x << 16 >> 16) * (y << 16 >> 16) + (x >> 16) * (y >> 16);
#endif
}

INLINE int8 cell_distances(global const uchar* own, global const uchar* other, long stride) {
  const short16 upper = LOAD(short, own) - LOAD(short, other);
  const short16 lower = LOAD(short, own + stride) - LOAD(short, other + stride);
  return pair_products(upper, upper) + pair_products(lower, lower);
}

typedef struct {
  int8 pixels[2][2];
  int8 weights;
} Sums;

// `own` and `other` point at the tile's corner. `count` is its spans and its rows of cells.
INLINE void add_candidate(Sums sums[TILE_ROWS][TILE_SPANS], global const uchar* own,
                          global const uchar* other, long stride, int2 count, WEIGHING weighing, float gain) {
  // The distances of three cells above each other, starting one cell left of the tile.
  int columns[TILE_ROWS][8 * TILE_SPANS + 8];
  _Pragma("nounroll") for (int span = 0; span <= count.x; ++span) {
    long at = 32 * span - 4;
    int8 above = cell_distances(own + at - 2 * stride, other + at - 2 * stride, stride);
    int8 middle = cell_distances(own + at, other + at, stride);
    for (int row = 0; row < count.y; ++row) {
      at += 2 * stride;
      const int8 below = cell_distances(own + at, other + at, stride);
      vstore8(above + middle + below, span, columns[row]);
      above = middle;
      middle = below;
    }
  }
  _Pragma("nounroll") for (int row = 0; row < count.y; ++row) {
    _Pragma("nounroll") for (int span = 0; span < count.x; ++span) {
      const int* left = columns[row] + 8 * span;
      const int8 weights =
          weight_of(vload8(0, left) + vload8(0, left + 1) + vload8(0, left + 2), weighing, gain);
      Sums* cells = &sums[row][span];
      cells->weights += weights;
      UNROLL for (int y = 0; y < 2; ++y) {
        const short16 samples = LOAD(short, other + (2 * row + y) * stride + 32 * span);
        cells->pixels[y][0] += pair_products(samples, as_short16(weights));
        cells->pixels[y][1] += pair_products(samples, as_short16(weights << 16));
      }
    }
  }
}

INLINE void store_row(global const uchar* from, global uchar* to, const Sums* cells, int y, int depth) {
  const int16 samples = CONVERT(int, LOAD(SAMPLE, from));
  int16 made;
  made.even = corrected(samples.even, mean_of(cells->pixels[y][0], cells->weights), depth);
  made.odd = corrected(samples.odd, mean_of(cells->pixels[y][1], cells->weights), depth);
  STORE(SAMPLE, to, CONVERT(SAMPLE, made));
}

KERNEL non_local_means(NLM_PARAMETERS) {
  const int across = (size.x + TILE_WIDTH - 1) / TILE_WIDTH;
  const int tiles = across * ((size.y + TILE_HEIGHT - 1) / TILE_HEIGHT);
  const long stride = current_at.s1;
  const int end = strip_start(get_global_id(0) + 1, tiles);
  for (int tile = strip_start(get_global_id(0), tiles); tile < end; ++tile) {
    const int2 corner = (int2)(tile % across * TILE_WIDTH, tile / across * TILE_HEIGHT);
    const int height = MIN(size.y - corner.y, TILE_HEIGHT);
    const int2 count = (int2)((MIN(size.x - corner.x, TILE_WIDTH) + 15) / 16, (height + 1) / 2);
    const long place = current_at.s0 + corner.y * stride + 2 * corner.x;
    Sums sums[TILE_ROWS][TILE_SPANS];
    for (int row = 0; row < count.y; ++row) {
      for (int span = 0; span < count.x; ++span) {
        Sums* cells = &sums[row][span];
        cells->weights = cells->pixels[0][0] = cells->pixels[0][1] = cells->pixels[1][0] =
            cells->pixels[1][1] = 0;
      }
    }
    _Pragma("nounroll") for (int grid = 0; grid < GRIDS; ++grid) {
      global const uchar* other = PLANE_OF(grid) + place;
      const WEIGHING weighing = WEIGHING_OF(grid);
      const int spacing = NUMBER_OF(grid, spacings);
      const int reach = NUMBER_OF(grid, radii) * spacing;
      for (int dy = -reach; dy <= reach; dy += spacing) {
        for (int dx = -reach; dx <= reach; dx += spacing) {
          const float gain = dx == 0 && dy == 0 ? weighing.s3 : weighing.s2;
          if (gain == 0) continue;
          add_candidate(sums, current + place, other + dy * stride + 2 * dx, stride, count, weighing, gain);
        }
      }
    }
    _Pragma("nounroll") for (int y = 0; y < height; ++y) {
      _Pragma("nounroll") for (int span = 0; span < count.x; ++span) {
        const int x = (corner.x + 16 * span) * sizeof(SAMPLE);
        store_row(ROW(plane, corner.y + y) + x, ROW(result, corner.y + y) + x, &sums[y / 2][span], y % 2,
                  depth);
      }
    }
  }
}
