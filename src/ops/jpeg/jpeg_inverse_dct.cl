// Turns each block into 8x8 samples of its plane, by the factorisation of Loeffler, Ligtenberg and Moschytz
// with libjpeg's 13-bit constants and its rounding.
//
// libjpeg-turbo's own versions differ from each other where a value leaves the ranges below, as it does in no
// picture that was encoded from bytes. Such a file is marked, and left to that library.
#define MOST_COEFFICIENT 4095
#define MOST_BETWEEN_PASSES 8191
#define MOST_SAMPLE 511

// Eight values, `step` apart. Raises `largest` to the results' magnitudes.
INLINE void transform(int* values, int step, int shift, int* largest) {
#define AT(i) values[(i)*step]
  const int turned = (AT(2) + AT(6)) * 4433;
  const int outer = turned + AT(2) * 6270;
  const int inner = turned - AT(6) * 15137;
  const int sum = (AT(0) + AT(4)) * 8192 + (1 << (shift - 1));
  const int difference = (AT(0) - AT(4)) * 8192 + (1 << (shift - 1));
  const int even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};

  const int shared = (AT(1) + AT(3) + AT(5) + AT(7)) * 9633;
  const int of_1_7 = (AT(1) + AT(7)) * -7373;
  const int of_3_5 = (AT(3) + AT(5)) * -20995;
  const int of_3_7 = shared - (AT(3) + AT(7)) * 16069;
  const int of_1_5 = shared - (AT(1) + AT(5)) * 3196;
  const int odd[4] = {AT(1) * 12299 + of_1_7 + of_1_5, AT(3) * 25172 + of_3_5 + of_3_7,
                      AT(5) * 16819 + of_3_5 + of_1_5, AT(7) * 2446 + of_1_7 + of_3_7};
  UNROLL for (int i = 0; i < 4; ++i) {
    AT(i) = (even[i] + odd[i]) >> shift;
    AT(7 - i) = (even[i] - odd[i]) >> shift;
    *largest = max(*largest, (int)max(abs(AT(i)), abs(AT(7 - i))));
  }
#undef AT
}

// Where zigzag order has a row and column. It runs down the odd diagonals, and up the even ones.
INLINE int zigzag(int row, int column) {
  const bool late = row + column > 7;
  const int y = late ? 7 - row : row, x = late ? 7 - column : column;
  const int from_corner = (x + y) * (x + y + 1) / 2 + ((x + y) % 2 == 1 ? y : x);
  return late ? 63 - from_corner : from_corner;
}

INLINE bool samples_of_block(global const uint4* block, global const uint4* quantiser, int* values) {
  int stored[64];
  int largest = 0;
  UNROLL for (int part = 0; part < 8; ++part) {
    int8 products = convert_int8(as_short8(block[part])) * convert_int8(as_ushort8(quantiser[part]));
    UNROLL for (int i = 0; i < 8; ++i) stored[8 * part + i] = LANE(int, products, i);
  }
  UNROLL for (int i = 0; i < 64; ++i) {
    values[i] = stored[zigzag(i / 8, i % 8)];
    largest = max(largest, (int)abs(values[i]));
  }
  if (largest > MOST_COEFFICIENT) return false;
  UNROLL for (int column = 0; column < 8; ++column) transform(values + column, 8, 11, &largest);
  if (largest > MOST_BETWEEN_PASSES) return false;
  largest = 0;
  UNROLL for (int row = 0; row < 8; ++row) transform(values + 8 * row, 1, 18, &largest);
  return largest <= MOST_SAMPLE;
}

INLINE uint four_samples(const int* values) {
  uint word = 0;
  UNROLL for (int i = 0; i < 4; ++i) word |= (uint)CLAMP(values[i] + 128, 0, 255) << 8 * i;
  return word;
}

INLINE uint file_of_block(global const uint* batch, uint files, uint block) {
  uint first = 0;
  for (uint end = files; end - first > 1;) {
    const uint middle = (first + end) / 2;
    const bool is_before = block < file_in(batch, middle)->first_block;
    end = is_before ? middle : end;
    first = is_before ? first : middle;
  }
  return first;
}

KERNEL jpeg_inverse_dct(global const uint* restrict batch, int files, int blocks,
                        global const uint4* restrict coefficients, global uchar* planes,
                        global uint* out_of_range) {
  FOR_EACH_NUMBER(block, blocks) {
    const uint number = file_of_block(batch, files, block);
    global const JpegFile* file = file_in(batch, number);
    const uint mcu = (block - file->first_block) / file->blocks_per_mcu;
    const uint in_mcu = (block - file->first_block) % file->blocks_per_mcu;
    const uint component = in_mcu < file->luma_blocks ? 0 : in_mcu - file->luma_blocks + 1;
    uint x = mcu % file->mcus_across, y = mcu / file->mcus_across;
    if (component == 0) {
      x = x * file->luma_across + in_mcu % file->luma_across;
      y = y * (file->luma_blocks / file->luma_across) + in_mcu / file->luma_across;
    }
    int values[64];
    global const uint4* quantiser = (global const uint4*)(batch + file->quantisers) + 8 * component;
    if (!samples_of_block(coefficients + (size_t)block * 8, quantiser, values)) {
      atomic_or(out_of_range + number, 1);
      continue;
    }
    const size_t stride = component == 0 ? file->luma_stride : file->chroma_stride;
    global uchar* corner = planes + file->planes[component] + 8 * (y * stride + x);
    UNROLL for (int row = 0; row < 8; ++row) {
      *(global uint2*)(corner + row * stride) =
          (uint2)(four_samples(values + 8 * row), four_samples(values + 8 * row + 4));
    }
  }
}
