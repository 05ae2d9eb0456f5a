// Whether the layer has a pixel at each grid point. `first` is where the first lies in the layer.
KERNEL sample_coverage(INPUT(layer), int2 layer_size, int2 first, int grid_bits, int2 size,
                       OUTPUT(coverage)) {
  FOR_EACH_SPAN (x, y, size) {
    const int2 at = first + ((int2)(x, y) << grid_bits);
    const bool inside = at.x >= 0 && at.y >= 0 && at.x < layer_size.x && at.y < layer_size.y;
    ROW(coverage, y)[x] = inside && ((global const PIXEL*)ROW(layer, at.y))[(at.x + 1) * CHANNELS - 1] > 0;
  }
}
