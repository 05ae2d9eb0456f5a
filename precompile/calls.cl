// How precompiled code is called, and how a kernel hands its pixels to a chain. The other half, with what
// each part means, is src/runtime/native/calls.hpp. The host defines PIECE_SPANS and REGISTER_BYTES.

typedef struct {
  uchar bytes[32];
} Argument;

#define ARGUMENT(T, number) \
  (((const struct __attribute__((packed, may_alias)) { T value; }*)(arguments + (number)))->value)

typedef struct {
  int x, y, spans;
} Run;

typedef struct {
  int runs, spans;
  Run run[PIECE_SPANS];
} Piece;

#define STAGE_PARAMETERS \
  const Piece *piece, uchar *const *registers, const int *numbers, const Argument *arguments
#define REGISTER(i) registers[numbers[i]]

// `at` counts the spans in the registers. A span is work enough for one round, so unrolling would gain
// nothing.
#define FOR_EACH_SPAN_IN_PIECE(at) \
  _Pragma("nounroll") for (size_t at = 0, spans = piece->spans; at < spans; ++at)
#define FOR_EACH_PLACE_IN_PIECE(at, x, y)                                                 \
  _Pragma("nounroll") for (size_t at = 0, run = 0, runs = piece->runs; run < runs; ++run) \
      _Pragma("nounroll") for (int x = piece->run[run].x, y = piece->run[run].y,          \
                               end = x + piece->run[run].spans * LANES;                   \
                               x < end; x += LANES, ++at)

typedef struct {
  Piece piece;
  uchar* registers;
  void* runner;
} Collector;

void pixkiln_run_piece(Collector* collector) __attribute__((cold));

#define DEFINE_COLLECTING_EMIT(T, channels)                                       \
  INLINE void emit(Collector* collector, int x, int y, const VEC(T) * made) {     \
    const int at = collector->piece.spans++;                                      \
    const Run run = {x, y, 1};                                                    \
    collector->piece.run[at] = run;                                               \
    uchar* first = collector->registers + at * sizeof(VEC(T));                    \
    FOR_EACH_CHANNEL (c, channels) STORE(T, first + c * REGISTER_BYTES, made[c]); \
    if (at == PIECE_SPANS - 1) pixkiln_run_piece(collector);                      \
  }
