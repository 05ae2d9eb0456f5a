// Each of `keeps` is all ones or none: for pixels in both images, in the first alone, in the second
// alone, and in neither.
KERNEL combine_words(INPUT(first), INPUT(second), uint4 keeps, int2 size, OUTPUT(target)) {
  const int2 words = (int2)(words_in(size.x), size.y);
  FOR_EACH_SPAN (word, y, words) {
    const VEC(uint) a = LOAD(uint, ROW(first, y) + 4 * word);
    const VEC(uint) b = LOAD(uint, ROW(second, y) + 4 * word);
    store_words(ROW(target, y), word, size.x,
                (a & b & keeps.s0) | (a & ~b & keeps.s1) | (~a & b & keeps.s2) | (~(a | b) & keeps.s3));
  }
}
