// Where layers share no whole cell, they are compared by the pixels of a cell that they do share.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "ops/panorama/grid.hpp"
#include "pixkiln/image.hpp"

namespace pixkiln::panorama {

class NarrowOverlaps {
 public:
  /// A cell is 2^bits pixels wide.
  NarrowOverlaps(std::span<const Point> cells, int bits);

  /// `place` is where some rows of the layer lie. `read` gives a part of it as survey.cl would with cells of
  /// one pixel.
  void take_pixels(int layer, const Rect& place, const std::function<Image(const Rect&)>& read);
  /// In each of the cells in which all its layers have pixels in common, they get the mean of those and count
  /// as whole.
  void make_comparable(std::span<Survey> layers) const;

 private:
  /// Some of the cells that lie close together.
  struct Patch {
    std::vector<Point> cells;
    /// In pixels.
    Rect area;
    /// For each layer that reaches into it, with cells of one pixel.
    std::map<int, Survey> pixels;
  };

  void compare_cell(const Patch& patch, Point cell, std::span<Survey> layers) const;

  int bits_;
  std::map<std::pair<int, int>, Patch> patches_;
};

}  // namespace pixkiln::panorama
