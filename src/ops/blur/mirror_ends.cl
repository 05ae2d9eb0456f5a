// Continues a line of `width` pixels by `reach` more at each end, after reflect.cl.
INLINE void mirror_ends(global WORK* line, int width, int channels, int reach) {
  for (int i = 1; i <= reach; ++i) {
    const int left = reflect(-i, width);
    const int right = reflect(width - 1 + i, width);
    _Pragma("nounroll") for (int c = 0; c < channels; ++c) {
      line[-i * channels + c] = line[left * channels + c];
      line[(width - 1 + i) * channels + c] = line[right * channels + c];
    }
  }
}
