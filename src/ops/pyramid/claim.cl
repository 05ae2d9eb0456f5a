// Gives the layer those pixels of the mosaic in which it lies deeper than any layer before it.
// A claim has the depth in its upper half and `owner` in its lower. `corner` is the layer's on the grid.
KERNEL claim(INPUT(layer), int2 size, INPUT(depths), int2 corner, int grid_bits, uint owner, OUTPUT(mosaic),
             OUTPUT(claims)) {
  const int step = 1 << grid_bits;
  FOR_EACH_SPAN (x, y, size) {
    global const PIXEL* pixel = (global const PIXEL*)ROW(layer, y) + x * CHANNELS;
    const PIXEL alpha = pixel[CHANNELS - 1];
    if (!(alpha > 0)) continue;

    const int column = (corner.x + x) >> grid_bits;
    const uint right = (corner.x + x) & (step - 1);
    const uint down = (corner.y + y) & (step - 1);
    global const ushort* above = (global const ushort*)ROW(depths, (corner.y + y) >> grid_bits) + column;
    global const ushort* below =
        (global const ushort*)ROW(depths, ((corner.y + y) >> grid_bits) + 1) + column;
    const uint depth = ((above[0] * (step - right) + above[1] * right) * (step - down) +
                        (below[0] * (step - right) + below[1] * right) * down) >>
                       (2 * grid_bits);

    global uint* standing = (global uint*)ROW(claims, y) + x;
    global PIXEL* chosen = (global PIXEL*)ROW(mosaic, y) + x * CHANNELS;
    if ((depth << 16 | owner) > *standing) {
      *standing = depth << 16 | owner;
      FOR_EACH_CHANNEL (c, CHANNELS - 1) chosen[c] = pixel[c];
    }
    chosen[CHANNELS - 1] = max(chosen[CHANNELS - 1], alpha);
  }
}
