// The weighted sum of a window of `taps`, whose weights lie column by column. `image` is padded for the
// window, and for whole bands of ROWS. On a GPU the window's height is the macro HEIGHT, unless that is 0.

#if WORK_BYTES == 4
#define ADD_PRODUCT(weight, value, sum) FMA(weight, value, sum)
#else
#define ADD_PRODUCT(weight, value, sum) ((weight) * (value) + (sum))
#endif

KERNEL convolve_window(INPUT(image), int channels, global const WORK* restrict weights, int2 taps, int type,
                       int2 size, OUTPUT(target)) {
  const int2 bands = (int2)(size.x, (size.y + ROWS - 1) / ROWS);
  // The mask changes nothing, but shows a GPU's compiler that a column's loads all lie alike in their words.
  const int stride = (int)image_at.s1 & ~15;
  FOR_EACH_SPAN (x, band, bands) {
    VEC(WORK) sums[ROWS];
    UNROLL for (int r = 0; r < ROWS; ++r) sums[r] = 0;
    global const WORK* weight = weights;
    _Pragma("nounroll") for (int column = 0; column < taps.x; ++column) {
      global const uchar* from = ROW(image, band * ROWS) + (x + column * channels) * SAMPLE_BYTES;
      VEC(WORK) rows[ROWS];
      rows[0] = 0;
      UNROLL for (int r = 1; r < ROWS; ++r, from += stride) rows[r] = load_work(from);
#if HEIGHT > 0
      UNROLL for (int t = 0; t < HEIGHT; ++t) {
#else
      _Pragma("nounroll") for (int t = 0; t < taps.y; ++t) {
#endif
        slide_rows(rows, load_work(from));
        UNROLL for (int r = 0; r < ROWS; ++r) sums[r] = ADD_PRODUCT(*weight, rows[r], sums[r]);
        from += stride;
        ++weight;
      }
    }
    UNROLL for (int r = 0; r < ROWS; ++r) {
      if (band * ROWS + r < size.y) store_sum(ROW(target, band * ROWS + r), x, type, sums[r], 0);
    }
  }
}
