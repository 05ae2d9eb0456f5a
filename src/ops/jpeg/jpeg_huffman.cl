// Reads Huffman codes from any place in a scan. Whatever the bits are, each symbol uses at least one, and
// none reaches past the end of its restart interval.

// Places are counted in bits from the start of the file's scan.
typedef struct {
  uint start;
  uint stop;
  uint interval_end;
  uint file;
} ScanPiece;

typedef struct {
  uint pieces;
  uint blocks;
  ushort dc[4];
} ScanRun;

typedef struct {
  global const ushort* tables;
  global const uint* scan;
  // The word that holds `position`, and the next two. The last is loaded before it is needed.
  uint word, next_word, later_word;
  uint position;
  uint luma_blocks, blocks_per_mcu;
  uint block_in_mcu;
  // In zigzag order, where 0 is the DC.
  uint coefficient;
  uint blocks;
  uint luma_dc, blue_dc, red_dc;
  bool damaged;
} Reader;

#define END_OF_BLOCK 64

INLINE uint big_endian(uint word) {
  return as_uint(as_uchar4(word).wzyx);
}

// All that decides how the bits after a piece's stop are read. It is 0 at the start of an MCU.
INLINE uint state_past(const Reader* reader, uint stop) {
  return (reader->position - stop) << 16 | reader->block_in_mcu << 8 | reader->coefficient;
}

INLINE void start_reading(Reader* reader, global const uint* batch, ScanPiece piece, uint state) {
  global const JpegFile* file = file_in(batch, piece.file);
  reader->tables = (global const ushort*)(batch + file->tables);
  reader->scan = batch + file->scan;
  reader->position = piece.start + (state >> 16);
  reader->word = big_endian(reader->scan[reader->position / 32]);
  reader->next_word = big_endian(reader->scan[reader->position / 32 + 1]);
  reader->later_word = reader->scan[reader->position / 32 + 2];
  reader->luma_blocks = file->luma_blocks;
  reader->blocks_per_mcu = file->blocks_per_mcu;
  reader->block_in_mcu = state >> 8 & 255;
  reader->coefficient = state & 255;
  reader->blocks = reader->luma_dc = reader->blue_dc = reader->red_dc = 0;
  reader->damaged = false;
}

INLINE uint state_before(global const uint* guesses, uint piece) {
  return piece > 0 ? guesses[piece - 1] : 0;
}

// An entry of the table that huffman_tables.hpp describes.
INLINE uint look_up_code(const Reader* reader, uint bits) {
  const uint table =
      (reader->block_in_mcu >= reader->luma_blocks ? 2 : 0) + (reader->coefficient > 0 ? 1 : 0);
  const uint code = bits >> 16;
  const uint entry = code < FIRST_LONG_CODE ? code >> (16 - SHORT_CODE_BITS) : code - (65536 - TABLE_ENTRIES);
  return reader->tables[table * TABLE_ENTRIES + entry];
}

// A number of `size` bits whose first bit is 0 is negative.
INLINE uint signed_number(uint bits, uint size) {
  const uint number = bits >> 1 >> (31 - size);
  return bits >> 31 != 0 ? number : number - ((1u << size) - 1);
}

INLINE uint add_to_dc(Reader* reader, uint difference) {
  const int chroma = (int)reader->block_in_mcu - (int)reader->luma_blocks;
  reader->luma_dc += chroma < 0 ? difference : 0;
  reader->blue_dc += chroma == 0 ? difference : 0;
  reader->red_dc += chroma > 0 ? difference : 0;
  return chroma < 0 ? reader->luma_dc : chroma == 0 ? reader->blue_dc : reader->red_dc;
}

// Reads the symbols that start before the piece's stop. `coefficients` is used only if it `stores`.
INLINE void read_piece(Reader* reader, ScanPiece piece, bool stores, global ushort* coefficients) {
  while (reader->position < piece.stop) {
    const uint bits = (uint)(upsample(reader->word, reader->next_word) << (reader->position & 31) >> 32);
    const uint entry = look_up_code(reader, bits);
    const uint length = entry & 31, size = entry >> 5 & 15, advance = entry >> 9;
    const uint after = reader->position + length + size;
    // These are the ones that fill an interval's last byte.
    if (after > piece.interval_end) break;
    if (after / 32 != reader->position / 32) {
      reader->word = reader->next_word;
      reader->next_word = big_endian(reader->later_word);
      reader->later_word = reader->scan[after / 32 + 2];
    }
    reader->position = after;

    const bool is_dc = reader->coefficient == 0;
    const uint number = signed_number(bits << length, size);
    const uint dc = add_to_dc(reader, is_dc ? number : 0);
    reader->coefficient += advance;
    reader->damaged |= advance == 0 || (advance != END_OF_BLOCK && reader->coefficient > 64);
    if (stores && (is_dc || size > 0) && !reader->damaged)
      coefficients[(size_t)reader->blocks * 64 + reader->coefficient - 1] = is_dc ? dc : number;
    if (reader->coefficient < 64) continue;
    reader->coefficient = 0;
    ++reader->blocks;
    reader->block_in_mcu = reader->block_in_mcu + 1 < reader->blocks_per_mcu ? reader->block_in_mcu + 1 : 0;
  }
}
