// From the guess before each piece, reads on until it agrees with a later guess, or the interval ends. If the
// first guess was true, so is that one. A run that meets damage or never agrees has 0 pieces.

KERNEL jpeg_join(global const uint* restrict batch, uint first_piece, int pieces,
                 global const uint* restrict guesses, global ScanRun* runs) {
  global const ScanPiece* all = (global const ScanPiece*)(batch + first_piece);
  FOR_EACH_NUMBER(number, pieces) {
    Reader reader;
    start_reading(&reader, batch, all[number], state_before(guesses, number));
    uint count = 0;
    bool joined = false;
    while (!joined && !reader.damaged && count < MOST_RUN_PIECES) {
      const ScanPiece piece = all[number + count];
      read_piece(&reader, piece, false, 0);
      if (piece.stop == piece.interval_end) {
        joined = true;
        reader.damaged |= reader.block_in_mcu + reader.coefficient > 0 || piece.stop - reader.position >= 8;
      } else {
        joined = state_past(&reader, piece.stop) == guesses[number + count];
      }
      ++count;
    }
    global ScanRun* run = runs + number;
    run->pieces = joined && !reader.damaged ? count : 0;
    run->blocks = reader.blocks;
    run->dc[0] = reader.luma_dc;
    run->dc[1] = reader.blue_dc;
    run->dc[2] = reader.red_dc;
    run->dc[3] = 0;
  }
}
