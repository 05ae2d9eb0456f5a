// Reads each piece as if an MCU began at its first bit, and keeps the state in which that ends. Huffman codes
// fall back into step by themselves, so it is often the true state. After an interval's end it is known.

KERNEL jpeg_guess(global const uint* restrict batch, uint first_piece, int pieces, global uint* guesses) {
  FOR_EACH_NUMBER(number, pieces) {
    const ScanPiece piece = ((global const ScanPiece*)(batch + first_piece))[number];
    uint guess = 0;
    if (piece.stop != piece.interval_end) {
      Reader reader;
      start_reading(&reader, batch, piece, 0);
      read_piece(&reader, piece, false, 0);
      guess = state_past(&reader, piece.stop);
    }
    guesses[number] = guess;
  }
}
