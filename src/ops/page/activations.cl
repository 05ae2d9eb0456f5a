// What the page model's layers give each other. A word holds four channels of one place, each from 0 to 127,
// and a plane holds a word for each place. The word before and the word after each row are zero.

#define WORDS_AT(name, plane, x, y) (PLANE_ROW(name, plane, y) + 4 * (x))

INLINE void store_activations(global uchar* span, int x, int width, VEC(int) words) {
  STORE_ALIGNED(int, span, x + LANE_NUMBERS < width ? words : 0);
  if (x == 0) ((global int*)span)[-1] = 0;
  if (x + LANES == width) ((global int*)span)[LANES] = 0;
}
