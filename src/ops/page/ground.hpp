// What lies under a page's ink, cell by cell.
#pragma once

#include "ops/page/cell_map.hpp"

namespace pixkiln::page {

enum class Ground : std::uint8_t {
  paper,
  /// A band, a shaded box, highlighter, or a shape that is too wide for a stroke.
  tint,
  picture,
  /// A scanner's bed or a desk.
  outside,
};

/// A cell of Verdict::ground.
struct GroundOdds {
  std::uint8_t picture;
  std::uint8_t tint;
  std::uint8_t written_tint;
  std::uint8_t outside;
};

struct Grounds {
  CellMap<Ground> kinds;
  /// Not 0 where there is writing on a tint.
  CellMap<std::uint8_t> written{0, 0};
  std::vector<Region> tints{};
  bool has_picture = false;

  /// Nine tenths of the page or more.
  [[nodiscard]] bool is_all_picture() const;
  /// It has a picture, and hardly a quarter of it is paper. A photo's plain parts pass for tints or a desk.
  [[nodiscard]] bool may_be_photo() const;
};

/// The model sees only part of a large picture at a time. This makes whole ones of its answers.
Grounds find_grounds(const CellMap<GroundOdds>& odds, double cells_per_inch);

}  // namespace pixkiln::page
