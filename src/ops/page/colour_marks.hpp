// Groups the blocks that hold ink into marks of one colour, such as a line of print or a stamp.
#pragma once

#include "ops/page/blocks.hpp"

namespace pixkiln::page {

int brightness(const Colour& colour);
/// The larger of the differences in brightness and in tint.
int colour_distance(const Colour& a, const Colour& b);
/// Whether `colour` might be `ink` blurred into `ground`, as at a stroke's edge or in a hairline.
bool is_diluted(const Colour& colour, const Colour& ink, const Colour& ground);

class ColourMean {
 public:
  void add(const Colour& colour, int weight);
  [[nodiscard]] bool is_empty() const { return weight_ == 0; }
  [[nodiscard]] Colour value() const;

 private:
  std::array<std::int64_t, 3> sums_{};
  std::int64_t weight_ = 0;
};

struct ColourMark {
  /// At the heart of its strokes.
  Colour colour{};
  Colour ground{};
  /// Its pixels of ink.
  int area = 0;
  /// Its strokes are so wide that blur cannot have made them paler.
  bool solid = false;
  std::vector<Point> blocks{};
};

/// Each block with ink is in one mark. Every block's `ground` must be known.
std::vector<ColourMark> find_colour_marks(const Blocks& blocks, double dpi);

}  // namespace pixkiln::page
