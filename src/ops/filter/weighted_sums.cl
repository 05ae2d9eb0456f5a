// What the linear filters share. A row is plain samples, whatever its channels. Sums are of WORK, which is
// short where they are whole and small. ROWS rows are made together, so that each sample is loaded once for
// all.

#define WORK_IS_SHORT (WORK_BYTES == 2)

INLINE VEC(WORK) load_work(global const uchar* from) {
#if !SCHEDULE_CPU && SAMPLE_BYTES == 1 && LANES == 4
  // A GPU converts slowly. A byte at the end of the float 2^23 needs only a subtraction.
  uint word;
  load_words(from, &word, 1);
  const uint large = 0x4b000000;
  return as_float4((uint4)(pick_bytes(word, large, 0x7440), pick_bytes(word, large, 0x7441),
                           pick_bytes(word, large, 0x7442), pick_bytes(word, large, 0x7443))) -
         0x1p23f;
#elif SAMPLE_BYTES <= 2 && !WORK_IS_SHORT
  // By way of int, which a processor converts in one instruction.
  return CONVERT(WORK, CONVERT(int, LOAD_NEAR(SAMPLE, from)));
#else
  return CONVERT(WORK, LOAD_NEAR(SAMPLE, from));
#endif
}

// The window of up to 8 ROWS moves down by one. LLVM would make a loop here into a copy in memory.
INLINE void slide_rows(VEC(WORK) * rows, VEC(WORK) next) {
#define SLIDE(r) \
  if (r < ROWS) rows[(r - 1) % ROWS] = rows[r % ROWS];
  SLIDE(1) SLIDE(2) SLIDE(3) SLIDE(4) SLIDE(5) SLIDE(6) SLIDE(7) rows[ROWS - 1] = next;
}

// As pixkiln::Sample. The result's type is an argument, so that one program serves them all.
enum { TO_U8 = 1, TO_U16 = 3, TO_I16 = 4 };

// The low bits of the result are the nearest whole number in the range. A sum as large as this one has no
// fraction left, so the addition itself rounds to even.
INLINE VEC(int) rounded(VEC(float) value, float lowest, float highest) {
  value = value > lowest ? value : SPLAT(float, lowest);
  value = value < highest ? value : SPLAT(float, highest);
  return REINTERPRET(int, value + 0x1.8p23f);
}

// At sample `x` of the row. NaN becomes the integer 0.
INLINE void store_float(global uchar* row, int x, int type, VEC(float) value) {
  if (type == TO_U8) {
    STORE_ALIGNED(uchar, row + x, nearest_bytes(value));
  } else if (type == TO_U16) {
    STORE_ALIGNED(ushort, row + 2 * x, CONVERT(ushort, rounded(value, 0, 65535)));
  } else if (type == TO_I16) {
    value = value == value ? value : SPLAT(float, 0);
    STORE_ALIGNED(short, row + 2 * x, CONVERT(short, rounded(value, -32768, 32767)));
  } else {
    STORE_ALIGNED(float, row + 4 * x, value);
  }
}

#if WORK_IS_SHORT
// Of a sum that is not negative, with halves to even. The product with the reciprocal is exact for 15 bits.
INLINE VEC(ushort) nearest_quotient(VEC(ushort) sum, int divisor) {
  const int shift = 31 - clz((uint)divisor - 1);
  const ushort reciprocal = ((1u << (16 + shift)) + divisor - 1) / divisor;
  sum += (ushort)(divisor / 2);
  const VEC(ushort) quotient =
      CONVERT(ushort, (CONVERT(uint, sum) * CONVERT(uint, SPLAT(ushort, reciprocal))) >> 16) >> (ushort)shift;
  return divisor % 2 != 0 ? quotient : quotient * (ushort)divisor == sum ? quotient & (ushort)~1 : quotient;
}
#endif

// A divisor of 0 stands for none. Only the mean of a window has one.
INLINE void store_sum(global uchar* row, int x, int type, VEC(WORK) sum, int divisor) {
#if WORK_BYTES == 8
  STORE_ALIGNED(WORK, row + 8 * x, divisor == 0 ? sum : sum / (WORK)divisor);
#else
#if WORK_IS_SHORT
  if (divisor != 0) sum = REINTERPRET(short, nearest_quotient(REINTERPRET(ushort, sum), divisor));
  if (type == TO_I16) {
    STORE_ALIGNED(short, row + 2 * x, sum);
    return;
  }
  if (type == TO_U8) {
    STORE_ALIGNED(uchar, row + x, CONVERT(uchar, CLAMP(sum, SPLAT(short, 0), SPLAT(short, 255))));
    return;
  }
#else
  if (divisor != 0) sum /= (float)divisor;
#endif
  store_float(row, x, type, CONVERT(float, sum));
#endif
}
