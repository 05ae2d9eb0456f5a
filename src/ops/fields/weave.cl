INLINE Values missing_span(const Fields* in, int x, int y) {
  return values_at(in->previous, x, y);
}
