#include "ops/page/colour_marks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pixkiln::page {
namespace {

// Grain and JPEG's errors move one ink's colour this far from block to block.
constexpr int same_ink_distance = 36;

// The pixel that differs most from the ground is the one that blur has changed least.
const Colour& ink_colour(const Block& block) {
  const int ground = brightness(block.ground);
  return brightness(block.lightest) - ground > ground - brightness(block.darkest) ? block.lightest
                                                                                  : block.darkest;
}

int ink_strength(const Block& block) {
  int sum = 0;
  for (std::size_t c = 0; c < 3; ++c) sum += std::abs(ink_colour(block)[c] - block.ground[c]);
  return sum;
}

// Whether a stroke may run from one block into the one that lies a `step` away.
bool stroke_joins(const Block& from, const Block& to, Point step) {
  if (std::abs(step.x) > 1) return false;
  const auto row = [](const Block& block, int down) -> unsigned {
    return down == 0 ? block.columns : down < 0 ? block.top : block.bottom;
  };
  // The three columns of blocks side by side, as 24 bits.
  const unsigned own = row(from, step.y) << block_side;
  return ((own | own << 1 | own >> 1) & row(to, -step.y) << (block_side * (1 - step.x))) != 0;
}

// Marks grow from the strongest ink to the weakest, so an edge or a hairline joins the stroke that it belongs
// to before it can start a pale mark of its own.
class MarkFinder {
 public:
  MarkFinder(const Blocks& blocks, double dpi)
      : blocks_(blocks),
        letter_area_(letter_area(dpi)),
        reach_(static_cast<int>(std::ceil(dpi / letter_heights_per_inch / block_side))),
        claims_(blocks.width, blocks.height) {}

  std::vector<ColourMark> find() && {
    std::vector<std::pair<int, Point>> seeds;
    for_each_cell(blocks_.area(), [&](Point at) {
      if (blocks_[at].ink > 0) seeds.emplace_back(ink_strength(blocks_[at]), at);
    });
    std::ranges::stable_sort(seeds, std::greater{}, [](const auto& seed) { return seed.first; });
    for (const auto& [strength, at] : seeds) {
      if (claims_[at].mark < 0) keep(grow_from(at));
    }
    return std::move(marks_);
  }

 private:
  // Of the small letters of body text.
  static constexpr double letter_heights_per_inch = 13;

  struct Claim {
    int mark = -1;
    /// Steps from the nearest block that has the mark's full colour.
    int dilution = 0;
  };

  ColourMark grow_from(Point seed) {
    ColourMark mark;
    ColourMean colour;
    ColourMean ground;
    int solid_area = 0;
    const auto take = [&](Point at, int dilution) {
      const Block& block = blocks_[at];
      claims_[at] = {static_cast<int>(marks_.size()), dilution};
      mark.blocks.push_back(at);
      mark.area += block.ink;
      if (block.ink == block_side * block_side) solid_area += block.ink;
      if (dilution > 0) return;
      colour.add(ink_colour(block), block.ink);
      ground.add(block.ground, block.ink);
    };
    take(seed, 0);
    for (std::size_t next = 0; next < mark.blocks.size(); ++next) {
      const Point from = mark.blocks[next];
      const int dilution = claims_[from].dilution;
      mark.colour = colour.value();
      // The full colour also crosses the space between words, so that a line does not change colour on its
      // way.
      for_each_cell(blocks_.around(from, {dilution == 0 ? reach_ + 1 : 1, 1}), [&](Point to) {
        const Block& block = blocks_[to];
        if (block.ink == 0 || claims_[to].mark >= 0) return;
        if (colour_distance(ink_colour(block), mark.colour) <= same_ink_distance) return take(to, 0);
        if (dilution < reach_ && stroke_joins(blocks_[from], block, {to.x - from.x, to.y - from.y}) &&
            is_diluted(ink_colour(block), mark.colour, block.ground))
          take(to, dilution + 1);
      });
    }
    mark.colour = colour.value();
    mark.ground = ground.value();
    // The outline of even a heavy letter cuts most of its blocks.
    constexpr int area_per_solid_area = 8;
    mark.solid = solid_area * area_per_solid_area >= mark.area;
    return mark;
  }

  // A dot, a comma or a worn letter is paler than the print beside it, and yet of the same ink.
  int stronger_neighbour(const ColourMark& mark) const {
    constexpr int most_letters = 2;
    int found = -1;
    if (mark.area > most_letters * letter_area_) return found;
    for (const Point at : mark.blocks) {
      for_each_cell(blocks_.around(at, {reach_, reach_}), [&](Point other) {
        const auto [number, dilution] = claims_[other];
        if (found < 0 && number >= 0 && number < std::ssize(marks_) && dilution <= reach_ &&
            is_diluted(mark.colour, marks_[number].colour, mark.ground))
          found = number;
      });
    }
    return found;
  }

  void keep(ColourMark mark) {
    const int number = stronger_neighbour(mark);
    if (number < 0) return marks_.push_back(std::move(mark));
    // They pass the colour on no further, or it would creep along a whole line of pencil.
    for (const Point at : mark.blocks) claims_[at] = {number, std::numeric_limits<int>::max()};
    marks_[number].blocks.insert(marks_[number].blocks.end(), mark.blocks.begin(), mark.blocks.end());
    marks_[number].area += mark.area;
  }

  const Blocks& blocks_;
  int letter_area_;
  /// A letter's height, in blocks.
  int reach_;
  CellMap<Claim> claims_;
  std::vector<ColourMark> marks_;
};

}  // namespace

void ColourMean::add(const Colour& colour, int weight) {
  for (std::size_t c = 0; c < 3; ++c) sums_[c] += std::int64_t{colour[c]} * weight;
  weight_ += weight;
}

Colour ColourMean::value() const {
  Colour mean{};
  for (std::size_t c = 0; c < 3; ++c) mean[c] = (sums_[c] + weight_ / 2) / weight_;
  return mean;
}

int brightness(const Colour& colour) {
  return (colour[0] + 2 * colour[1] + colour[2]) / 4;
}

int colour_distance(const Colour& a, const Colour& b) {
  const auto [least, most] = std::minmax({a[0] - b[0], a[1] - b[1], a[2] - b[2]});
  return std::max(std::abs(brightness(a) - brightness(b)), most - least);
}

bool is_diluted(const Colour& colour, const Colour& ink, const Colour& ground) {
  int along = 0;
  int whole = 0;
  for (std::size_t c = 0; c < 3; ++c) {
    along += (colour[c] - ground[c]) * (ink[c] - ground[c]);
    whole += (ink[c] - ground[c]) * (ink[c] - ground[c]);
  }
  if (along <= 0) return false;
  Colour nearest{};
  for (std::size_t c = 0; c < 3; ++c)
    nearest[c] = ground[c] + (ink[c] - ground[c]) * std::min(along, whole) / whole;
  return colour_distance(colour, nearest) <= same_ink_distance;
}

std::vector<ColourMark> find_colour_marks(const Blocks& blocks, double dpi) {
  return MarkFinder(blocks, dpi).find();
}

}  // namespace pixkiln::page
