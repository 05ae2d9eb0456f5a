// Pixel (x, y) is the OR of a window whose top left is at `origin + (x, y)`: all of `reach.x + 1` columns,
// and of the `reach.y + 1` rows every `step`th and the last. Erosion is that between two inversions by
// `flip`. `outside` is what lies beyond the image after the first inversion.

typedef VEC(uint) Words;

// A window that is not WIDE has 32 columns at most, so two words of a row decide one.
#define FETCHED (WIDE ? 1 : 2)

// The pixels from column `x` on, with the window's rows combined.
INLINE void fetch(INPUT(image), int2 size, int x, int top, int reach, int step, uint flip, uint outside,
                  Words* fetched) {
  const int first = (int)image_at.s3;
  const int word = (first + x) >> 5;
  const int end = first + size.x;
  Words raw[FETCHED + 1];
  UNROLL for (int i = 0; i <= FETCHED; ++i) raw[i] = top < 0 || top + reach >= size.y ? outside : 0;
  if (word + FETCHED + LANES > 0 && word * 32 < end) {
    for (int tap = 0; tap < reach + step; tap += step) {
      const int y = top + MIN(tap, reach);
      if (y < 0 || y >= size.y) continue;
      global const uint* row = (global const uint*)ROW(image, y);
      // Words beside a row are masked below, but nothing before the buffer may be read.
      if (row + word >= (global const uint*)image) {
        UNROLL for (int i = 0; i <= FETCHED; ++i) raw[i] |= LOAD(uint, row + word + i) ^ flip;
      } else {
        uint words[FETCHED + LANES];
        UNROLL_ON_GPU for (int i = 0; i < FETCHED + LANES; ++i) words[i] = row[MAX(word + i, 0)];
        UNROLL for (int i = 0; i <= FETCHED; ++i) raw[i] |= JOIN(vload, LANES)(0, words + i) ^ flip;
      }
    }
  }
  if (word * 32 < first || (word + FETCHED + LANES) * 32 > end) {
    UNROLL for (int i = 0; i <= FETCHED; ++i) {
      const Words inside = pixels_before(end, word + i) & ~pixels_before(first, word + i);
      raw[i] = (raw[i] & inside) | (outside & ~inside);
    }
  }
  const uint shift = (first + x) & 31;
  UNROLL for (int i = 0; i < FETCHED; ++i) fetched[i] = raw[i] << shift | raw[i + 1] >> 1 >> (31 - shift);
}

#define FETCH(x, into) fetch(PASS(image), size, x, origin.y + y, reach.y, step, flip, outside, into)

KERNEL brick_bits(INPUT(image), int2 size, int2 origin, int2 reach, int step, uint flip, uint outside,
                  int2 target_size, OUTPUT(target)) {
  const int2 words = (int2)(words_in(target_size.x), target_size.y);
  FOR_EACH_SPAN (word, y, words) {
    const int left = origin.x + 32 * word;
    Words bits[FETCHED];
#if WIDE
    // A word's windows share all but their first and last 32 columns. Ink in the first counts for the pixels
    // up to it, and ink in the last for those from it on.
    Words any = 0;
    for (int at = 0; at < reach.x + 32; at += 32) {
      FETCH(left + MIN(at, reach.x), bits);
      if (at == 0) {
        any = bits[0] | -bits[0];
      } else if (at < reach.x) {
        const uint shared = ~0u << MAX(at + 32 - reach.x, 0);
        any |= (bits[0] & shared) != 0 ? SPLAT(uint, ~0u) : SPLAT(uint, 0);
      }
    }
    UNROLL for (uint shift = 1; shift < 32; shift *= 2) bits[0] |= bits[0] >> shift;
    bits[0] |= any;
#else
    FETCH(left, bits);
    for (int covered = 1; covered <= reach.x; covered *= 2) {
      const uint shift = MIN(covered, reach.x + 1 - covered);
      bits[0] |= bits[0] << shift | bits[1] >> (32 - shift);
      bits[1] |= bits[1] << shift;
    }
#endif
    store_words(ROW(target, y), word, target_size.x, bits[0] ^ flip);
  }
}
