// The median of a window of any size, bit by bit from the highest: a bit is set if at most half of the window
// lies below the value with it. `image` is padded for the window.

// A count is as wide as a sample, so bytes are added up in wider lanes after each row.
#if !SCHEDULE_CPU
typedef int Counts;
#define WIDEN(counts) ((int)(counts))
#define NARROW(truth) (truth)
#elif defined(CLANG_ON_CPU)
typedef short Counts __attribute__((ext_vector_type(PACK_LANES)));
#define WIDEN(counts) __builtin_convertvector(counts, Counts)
#define NARROW(truth) __builtin_convertvector(truth, Pack)
#else
typedef VEC(short) Counts;
#define WIDEN(counts) CONVERT(short, counts)
#define NARROW(truth) CONVERT(KEY, truth)
#endif

KERNEL median_search(INPUT(image), int channels, int side, int2 size, OUTPUT(target)) {
  const long step = channels * sizeof(KEY);
  const short more_than_half = side * side / 2 + 1;
  FOR_EACH_PACK(at, y, size) {
    // The keys of floats are signed, so their search starts at the lowest.
    Pack median = IS_FLOAT ? (KEY)((KEY)1 << (KEY_BITS - 1)) : (KEY)0;
    _Pragma("nounroll") for (int bit = KEY_BITS - 1; bit >= 0; --bit) {
      const Pack tried = median ^ (KEY)((KEY)1 << bit);
      Counts reached = 0;
      _Pragma("nounroll") for (int row = 0; row < side; ++row) {
        global const uchar* from = ROW(image, y + row) + at;
        Pack in_row = load_pack(from) >= tried ? (Pack)1 : (Pack)0;
        // The side is odd, so the others come in pairs.
        _Pragma("nounroll") for (int column = 1; column < side; column += 2, from += 2 * step) {
          in_row = load_pack(from + step) >= tried ? in_row + (KEY)1 : in_row;
          in_row = load_pack(from + 2 * step) >= tried ? in_row + (KEY)1 : in_row;
        }
        reached += WIDEN(in_row);
      }
      median = NARROW(reached >= more_than_half) != (Pack)0 ? tried : median;
    }
    store_pack(ROW(target, y) + at, median);
  }
}
