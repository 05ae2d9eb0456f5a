// The ink of those blocks of 8 by 8 pixels whose entry in `owners` is `owner`. `target` starts at block
// `first`, which is at the start of a word of `ink`.
KERNEL pick_blocks(INPUT(ink), INPUT(owners), uchar owner, int2 first, int2 size, OUTPUT(target)) {
  const int2 words = (int2)(words_in(size.x), size.y);
  FOR_EACH_SPAN (word, y, words) {
    global const uchar* own = ROW(owners, first.y + (y >> 3)) + first.x;
    VEC(uint) wanted = 0;
    UNROLL for (int i = 0; i < LANES * 4; ++i) LANE(uint, wanted, i / 4) |=
        own[4 * word + i] == owner ? 0xff000000u >> (i % 4 * 8) : 0;
    const VEC(uint) bits = LOAD(uint, ROW(ink, 8 * first.y + y) + first.x + 4 * word);
    store_words(ROW(target, y), word, size.x, bits & wanted);
  }
}
