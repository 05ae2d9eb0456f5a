INLINE void STEP(VEC(OUT) * out, const VEC(IN0) * in) {
  out[0] = CONVERT(OUT, (CONVERT(SUM, in[0]) * (SUM)3 + CONVERT(SUM, in[1]) * (SUM)5 +
                         CONVERT(SUM, in[2]) * (SUM)2 + (SUM)5) /
                            (SUM)10);
}
