// Layers cut along their seams and laid side by side, and the kernels that compare a layer with that.
#pragma once

#include "graph/surface.hpp"

namespace pixkiln::pyramid {

/// A surface that covers `area` of a canvas, or of one of its levels.
struct Placed {
  graph::Surface surface;
  Rect area;

  [[nodiscard]] graph::Surface view(const Rect& part) const {
    return surface.view({part.x - area.x, part.y - area.y, part.width, part.height});
  }
};

class Mosaic {
 public:
  /// A claim has 16 bits for its owner.
  static constexpr std::size_t most_layers = 65535;

  /// `area` holds every part that is asked for later.
  Mosaic(const runtime::DevicePtr& device, std::vector<Placed> layers, const Rect& area);

  [[nodiscard]] const Placed& pixels() const { return pixels_; }
  /// In pixels; 0 where layers do not overlap.
  [[nodiscard]] int half_widest_overlap() const { return half_widest_overlap_; }

  /// The planes of difference.cl, over a part that starts at a multiple of 32.
  [[nodiscard]] graph::Surface difference(std::size_t layer, const Rect& part) const;
  /// See correct.cl. `own` and `blended` cover half of the same part.
  void correct(std::size_t layer, const Rect& part, const graph::Surface& own, const graph::Surface& blended);

 private:
  runtime::Device& device_;
  std::vector<Placed> layers_;
  Placed pixels_;
  Placed claims_;
  int half_widest_overlap_ = 0;
};

}  // namespace pixkiln::pyramid
