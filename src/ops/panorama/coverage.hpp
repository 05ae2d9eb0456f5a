// Which pixels of the canvas any layer has, to crop the result to them.
#pragma once

#include "ops/panorama/blender.hpp"

namespace pixkiln::panorama {

class Coverage {
 public:
  /// `layout` must outlive this.
  explicit Coverage(const Layout& layout) : layout_(layout), runs_(layout.shape.height) {}

  void add(const LayerRows& rows);
  /// The largest that has no hole. Of no area if nothing is covered.
  [[nodiscard]] Rect largest_rectangle() const;

 private:
  struct Run {
    int start;
    int end;
  };

  const Layout& layout_;
  /// For each row. They may overlap.
  std::vector<std::vector<Run>> runs_;
};

}  // namespace pixkiln::panorama
