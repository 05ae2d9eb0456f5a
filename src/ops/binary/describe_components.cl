// Of a finished forest. NUMBER counts the roots and gives each a row of `table`, in no set order. MEASURE
// fills the rows in, and PAINT writes each pixel's label, which the host has put in `table` by then.

enum { NUMBER, MEASURE, PAINT };

// A row starts as zeros, so the least x and y are kept as the greatest distances from the far sides.
enum { ROOT, AREA, FROM_RIGHT, FROM_BOTTOM, RIGHT, BOTTOM, COLUMNS };

KERNEL describe_components(int stage, INPUT(image), int2 size, global int* parents, global int* rows,
                           global int* table, OUTPUT(labels)) {
  const int2 words = (int2)((size.x + 31) >> 5, size.y);
  const Forest forest = {parents, words.x * words.y};
  FOR_EACH_SPAN (word, y, words) {
    const uint bits = word_at(PASS(image), size.x, word, y);
    FOR_EACH_SEGMENT(segment, bits) {
      const int id = segment_id(y * words.x + word, bits, segment);
      const int root = root_of(forest, id);
      const int left = 32 * word + clz(segment);
      const int right = left + popcount(segment);
      global int* row = rows + slot(forest, root);
      if (stage == NUMBER) {
        if (root == id) *row = atomic_inc(table);
      } else if (stage == MEASURE) {
        global int* facts = table + (size_t)*row * COLUMNS;
        if (root == id) facts[ROOT] = id;
        atomic_add(facts + AREA, right - left);
        atomic_max(facts + FROM_RIGHT, size.x - left);
        atomic_max(facts + FROM_BOTTOM, size.y - y);
        atomic_max(facts + RIGHT, right);
        atomic_max(facts + BOTTOM, y + 1);
      } else {
        for (int x = left; x < right; ++x) ((global int*)ROW(labels, y))[x] = table[*row];
      }
    }
  }
}
