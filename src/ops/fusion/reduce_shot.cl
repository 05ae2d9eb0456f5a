// The next coarser level of a shot and of its shares. Each value is a mean of those that are there, so
// neither the rim nor a gap darkens it. The planes of `coarser` are the colours, then with gaps the shot's
// presence, then the shares, then with gaps the presence of any shot.

#define PLANE(name, plane) name + (plane)*name##_at.s2, name##_at

INLINE VEC(float) inverse_or_zero(VEC(float) sum) {
  return sum > 0.0f ? 1.0f / sum : 0.0f;
}

KERNEL reduce_shot(INPUT(pixels), INPUT(shares), INPUT(alphas), int2 finer, int2 size, int colours,
                   int has_gaps, int2 wraps, float gain, OUTPUT(coarser)) {
  FOR_EACH_SPAN (x, y, size) {
    const Taps taps = taps_under(y, finer.y, wraps.y);
    const int share_plane = colours + has_gaps;
    VEC(float) for_pixels, for_shares;
    if (has_gaps) {
      const VEC(float) own = sum_taps_pixels(PLANE(pixels, colours), &taps, x, finer.x, wraps.x, PRESENCE);
      const VEC(float) all = sum_taps_pixels(PASS(alphas), &taps, x, finer.x, wraps.x, PRESENCE);
      STORE_SPAN(LEVEL, PLANE_ROW(coarser, colours, y), x, as_level(own));
      STORE_SPAN(LEVEL, PLANE_ROW(coarser, share_plane + 1, y), x, as_level(all));
      for_pixels = inverse_or_zero(own);
      for_shares = inverse_or_zero(all);
    } else {
      for_pixels = for_shares =
          inverse_or_zero(sum_taps_pixels(PASS(pixels), &taps, x, finer.x, wraps.x, ONES));
    }
    const VEC(float) share = sum_taps_shares(PASS(shares), &taps, x, finer.x, wraps.x, VALUES);
    STORE_SPAN(LEVEL, PLANE_ROW(coarser, share_plane, y), x, as_level(share * for_shares));
    for_pixels *= gain;
    for (int c = 0; c < colours; ++c) {
      const VEC(float) sum = sum_taps_pixels(PLANE(pixels, c), &taps, x, finer.x, wraps.x, VALUES);
      STORE_SPAN(LEVEL, PLANE_ROW(coarser, c, y), x, as_level(sum * for_pixels));
    }
  }
}
