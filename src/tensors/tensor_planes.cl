// Puts a picture in the middle of a tensor's planes. Each sample goes through its plane's table, whose last
// entry is for what the picture does not cover. A grey picture fills all planes.

KERNEL tensor_planes(INPUT(picture), int2 picture_size, int picture_channels,
                     global const OUT* restrict tables, OUTPUT(target), int2 size, int planes) {
  const int background = 1 << 8 * sizeof(IN);
  const int2 corner = (size - picture_size) / 2;
  FOR_EACH_SPAN (x, y, size) {
    const int2 at = (int2)(x, y) - corner;
    const bool is_covered = at.x >= 0 && at.x < picture_size.x && at.y >= 0 && at.y < picture_size.y;
    for (int plane = 0; plane < planes; ++plane) {
      const int sample = at.x * picture_channels + MIN(plane, picture_channels - 1);
      const int entry = is_covered ? ((global const IN*)ROW(picture, at.y))[sample] : background;
      ((global OUT*)PLANE_ROW(target, plane, y))[x] = tables[plane * (background + 1) + entry];
    }
  }
}
