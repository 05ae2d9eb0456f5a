INLINE void STEP(VEC(uchar) * out, const VEC(WEIGHT) * total) {
  out[0] = CONVERT(uchar, IS_COVERED(total[0]) ? SPLAT(WEIGHT, 255) : SPLAT(WEIGHT, 0));
}
