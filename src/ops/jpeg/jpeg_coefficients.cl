// Reads the true runs once more, and stores their coefficients in zigzag order, over zeros. Here a run says
// what came before it. The host has checked that together they make exactly the file's blocks.

KERNEL jpeg_coefficients(global const uint* restrict batch, uint first_piece, int pieces,
                         global const uint* restrict guesses, global const ScanRun* restrict runs,
                         global ushort* coefficients) {
  global const ScanPiece* all = (global const ScanPiece*)(batch + first_piece);
  FOR_EACH_NUMBER(number, pieces) {
    global const ScanRun* run = runs + number;
    const uint count = run->pieces;
    if (count == 0) continue;
    ScanPiece whole = all[number];
    whole.stop = all[number + count - 1].stop;
    Reader reader;
    start_reading(&reader, batch, whole, state_before(guesses, number));
    reader.blocks = run->blocks;
    reader.luma_dc = run->dc[0];
    reader.blue_dc = run->dc[1];
    reader.red_dc = run->dc[2];
    read_piece(&reader, whole, true, coefficients);
  }
}
