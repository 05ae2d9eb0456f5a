// The greatest or least of the samples at `offsets`, which count bytes from each sample's own place in
// `image`. NaN counts only where there is nothing else.

// A CPU takes several packs at once, so that no comparison waits for the one before.
#define RUN (SCHEDULE_CPU ? 4 : 1)

#define PACK_BYTES (PACK_LANES * (int)sizeof(KEY))

INLINE void find_extremes(global const uchar* from, global const long* restrict offsets, int count,
                          bool greatest, Pack* best) {
  UNROLL for (int i = 0; i < RUN; ++i) best[i] = load_ranked(from + offsets[0] + i * PACK_BYTES, !greatest);
  _Pragma("nounroll") for (long t = 1; t < count; ++t) {
    UNROLL for (int i = 0; i < RUN; ++i) {
      const Pack next = load_ranked(from + offsets[t] + i * PACK_BYTES, !greatest);
      best[i] = greatest ? MAX(best[i], next) : MIN(best[i], next);
    }
  }
}

KERNEL mask_extremes(INPUT(image), global const long* restrict offsets, int count, int greatest, int2 size,
                     OUTPUT(target)) {
  const int2 runs = (int2)((size.x + RUN * PACK_LANES - 1) / (RUN * PACK_LANES) * PACK_LANES, size.y);
  FOR_EACH_PACK(part, y, runs) {
    const int at = part * RUN;
    Pack best[RUN];
    if (greatest) {
      find_extremes(ROW(image, y) + at, offsets, count, true, best);
    } else {
      find_extremes(ROW(image, y) + at, offsets, count, false, best);
    }
    UNROLL for (int i = 0; i < RUN; ++i) {
      if (at + i * PACK_BYTES < size.x * (int)sizeof(KEY))
        store_pack(ROW(target, y) + at + i * PACK_BYTES, best[i]);
    }
  }
}
