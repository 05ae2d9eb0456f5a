#include "ops/page/patches.hpp"

#include "ops/page/model.hpp"

namespace pixkiln::page {
namespace {

// Grain and a printer's screen change a cell's mean by less.
constexpr int patch_tolerance = 8;
constexpr int cell_area = cell_side * cell_side;

class PatchJudge {
 public:
  PatchJudge(const Analysis& found, const CellMap<Colour>& means, const CellMap<Light>& paper)
      : kinds_(found.grounds.kinds),
        written_(found.grounds.written),
        counts_(found.survey.cells()),
        means_(means),
        paper_(paper) {}

  [[nodiscard]] std::vector<Region> find() const {
    // Anything less is a stroke, which the model sees whole, or the rim of another patch.
    constexpr double least_inner_cells = 4;
    const auto is_member = [&](Point at) {
      return kinds_[at] == Ground::tint || kinds_[at] == Ground::outside ||
             (kinds_[at] == Ground::paper && counts_[at].ink == cell_area);
    };
    const auto belong = [&](Point one, Point other) {
      return is_alike(means_[one], means_[other], patch_tolerance);
    };
    std::vector<Region> patches = regions_of(means_.area(), is_member, belong);
    std::erase_if(patches, [&](const Region& patch) {
      return patch.total([&](Point at) {
        return !any_cell(means_.around(at), [&](Point near) { return !belong(at, near); });
      }) < least_inner_cells;
    });
    return patches;
  }

  void decide(const Region& patch, Patches& result) const {
    // Cells that border on a short word.
    constexpr double least_writing = 4;
    const Colour own = median_colour(patch, means_);
    const auto is_mostly = [&](const auto& test) { return patch.total(test) > patch.size() / 2; };
    const bool is_ink = is_mostly([&](Point at) { return is_full(at); });
    const bool is_bed = is_mostly([&](Point at) { return kinds_[at] == Ground::outside; });
    // The empty end of a narrow band meets its writing in only a cell or two, so look past the nearest.
    constexpr Point reach{2, 2};
    const double beside_writing = patch.total([&](Point at) {
      return any_cell(means_.around(at, reach), [&](Point near) { return is_writing_on(own, near); });
    });
    if (!is_ink && (is_bed || beside_writing >= least_writing))
      return clear_blots(patch, own, result.cleared);
    const auto is_told_already = [&](Point at) {
      return kinds_[at] == Ground::paper || (is_ink ? written_[at] != 0 : counts_[at].outline > 0);
    };
    if (!is_mostly(is_told_already)) add_shape(patch, grey_of(own), is_ink, result);
  }

 private:
  [[nodiscard]] bool is_full(Point at) const { return counts_[at].ink > cell_area / 2; }

  // Where it is unsure, the model also sees writing in the ground itself, and along its rim.
  [[nodiscard]] bool is_writing_on(const Colour& ground, Point at) const {
    return written_[at] != 0 && counts_[at].outline > 0 && !is_alike(means_[at], ground, patch_tolerance) &&
           !any_cell(kinds_.around(at), [&](Point near) { return kinds_[near] == Ground::paper; });
  }

  // The blots of ink that have a full cell in the patch.
  void clear_blots(const Region& patch, const Colour& own, CellMap<std::uint8_t>& cleared) const {
    std::vector<Point> front;
    std::ranges::copy_if(patch.cells, std::back_inserter(front), [&](Point at) { return is_full(at); });
    if (front.empty()) return;
    CellMap<std::uint8_t> waiting(means_.width, means_.height);
    for (const Point at : patch.cells)
      for_each_cell(waiting.around(at), [&](Point near) { waiting[near] = 1; });
    while (!front.empty()) {
      const Point next = front.back();
      front.pop_back();
      for_each_cell(waiting.around(next), [&](Point at) {
        if (waiting[at] == 0 || is_writing_on(own, at)) return;
        waiting[at] = 0;
        cleared[at] = 1;
        if (counts_[at].possible > 0) front.push_back(at);
      });
    }
  }

  void add_shape(const Region& shape, int grey, bool is_ink, Patches& result) const {
    // Shares of the paper's light. A black box in place of a pale one would hide what the model missed in it.
    constexpr double palest_solid = 0.6;
    constexpr double palest_outlined = 0.85;
    const auto light_at = [&](Point at) { return (paper_[at][0] + 2 * paper_[at][1] + paper_[at][2]) / 4; };
    const double light = shape.total(light_at) / shape.size();
    if (grey > palest_outlined * light) return;
    CellMap<std::uint8_t>& levels = is_ink || grey <= palest_solid * light ? result.solid : result.outlined;
    const auto level = static_cast<std::uint8_t>((grey + light) / 2);
    for (const Point at : shape.cells)
      for_each_cell(levels.around(at), [&](Point near) { levels[near] = std::max(levels[near], level); });
  }

  const CellMap<Ground>& kinds_;
  const CellMap<std::uint8_t>& written_;
  const CellMap<CellCounts>& counts_;
  const CellMap<Colour>& means_;
  const CellMap<Light>& paper_;
};

}  // namespace

Patches decide_patches(const Analysis& found, const CellMap<Colour>& means, const CellMap<Light>& paper) {
  const CellMap<std::uint8_t> none(means.width, means.height);
  Patches result{none, none, none};
  const PatchJudge judge(found, means, paper);
  for (const Region& patch : judge.find()) judge.decide(patch, result);
  return result;
}

}  // namespace pixkiln::page
