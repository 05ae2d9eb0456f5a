// The kernel of warp, remap and rotate. KIND, SAMPLING and BORDER are numbers for a driver. For the native
// back end they name the parts of `choices`, so that one program serves them all.

KERNEL warp_image(INPUT(image), int2 size, int2 inner, INPUT(map), int2 nodes, float2 cells_per_pixel,
                  long2 origin, long2 across, long2 down, float4 to_x, float4 to_y, float4 to_w, int4 choices,
                  float4 value, int2 target_size, SINK_PARAMETERS) {
  FOR_EACH_SPAN (x, y, target_size) {
    Places at;
    if (KIND == AFFINE) {
      at.x = affine_place(origin.x, across.x, down.x, x, y);
      at.y = affine_place(origin.y, across.y, down.y, x, y);
    } else if (KIND == PERSPECTIVE) {
      at = perspective_places(to_x, to_y, to_w, x, y);
    } else if (KIND == FULL_MAP) {
      at = mapped_places(PASS(map), nodes.x, x, y);
    } else {
      at = mesh_places(PASS(map), nodes, cells_per_pixel, x, y);
    }
    VEC(SAMPLE) pixels[CHANNELS];
#if HIGHEST == 255
    if (!sample_bytes(PASS(image), size, inner, at, KIND, SAMPLING, BORDER, value, pixels))
#endif
      sample_taps(PASS(image), size, at, SAMPLING, BORDER, value, pixels);
    emit(SINK_ARGUMENTS, x, y, pixels);
  }
}
