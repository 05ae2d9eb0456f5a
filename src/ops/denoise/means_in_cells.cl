// Non-local means for a GPU. A work-item takes STACK cells above each other, whose patches overlap, and holds
// their pixels in registers. Its neighbours read the same candidates, so those come from the cache.

#define ROWS (2 * STACK + 4)

KERNEL non_local_means(NLM_PARAMETERS) {
  const uint across = (size.x + 1) / 2;
  const int x = (uint)get_global_id(0) % across * 2;
  const int y = (uint)get_global_id(0) / across * 2 * STACK;
  if (y >= size.y) return;
  const int stride = (int)current_at.s1 / 2;
  const long place = current_at.s0 + 2 * ((long)(y - 2) * stride + x - 2);

  int own[ROWS][6];
  UNROLL for (int row = 0; row < ROWS; ++row) {
    UNROLL for (int i = 0; i < 6; ++i) own[row][i] =
        ((global const short*)(current + place))[row * stride + i];
  }
  int sums[2 * STACK][2] = {{0}};
  int weights[STACK] = {0};
  _Pragma("nounroll") for (int grid = 0; grid < GRIDS; ++grid) {
    global const short* other = (global const short*)(PLANE_OF(grid) + place);
    const WEIGHING weighing = WEIGHING_OF(grid);
    const int spacing = NUMBER_OF(grid, spacings);
    const int reach = NUMBER_OF(grid, radii) * spacing;
    _Pragma("nounroll") for (int dy = -reach; dy <= reach; dy += spacing) {
      _Pragma("nounroll") for (int dx = -reach; dx <= reach; dx += spacing) {
        const float gain = dx == 0 && dy == 0 ? weighing.s3 : weighing.s2;
        if (gain == 0) continue;
        int distances[ROWS / 2] = {0};
        int samples[ROWS][6];
        UNROLL for (int row = 0; row < ROWS; ++row) {
          global const short* from = other + ((dy + row) * stride + dx);
          UNROLL for (int i = 0; i < 6; ++i) {
            samples[row][i] = from[i];
            const int difference = samples[row][i] - own[row][i];
            distances[row / 2] += difference * difference;
          }
        }
        UNROLL for (int cell = 0; cell < STACK; ++cell) {
          const int weight =
              weight_of(distances[cell] + distances[cell + 1] + distances[cell + 2], weighing, gain);
          weights[cell] += weight;
          UNROLL for (int i = 0; i < 4; ++i) {
            sums[2 * cell + i / 2][i % 2] += weight * samples[2 * cell + 2 + i / 2][2 + i % 2];
          }
        }
      }
    }
  }
  UNROLL for (int row = 0; row < 2 * STACK; ++row) {
    if (y + row >= size.y) break;
    UNROLL for (int i = 0; i < 2; ++i) {
      const int sample = ((global const SAMPLE*)ROW(plane, y + row))[x + i];
      ((global SAMPLE*)ROW(result, y + row))[x + i] =
          corrected(sample, mean_of(sums[row][i], weights[row / 2]), depth);
    }
  }
}
