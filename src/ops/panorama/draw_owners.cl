// Each pixel in the colour of its cell's owner. The palette's first entry is for cells that have none.
KERNEL draw_owners(global const ushort* owners, int columns, int bits, int2 corner,
                   global const uchar* palette, int channels, int2 size, OUTPUT(picture)) {
  FOR_EACH_SPAN (x, y, size) {
    const ushort entry = owners[((corner.y + y) >> bits) * columns + ((corner.x + x) >> bits)] + 1;
    for (int c = 0; c < channels; ++c) ROW(picture, y)[x * channels + c] = palette[entry * channels + c];
  }
}
