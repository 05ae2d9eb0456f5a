// Finds the tilt of a page's lines.
#pragma once

#include "pixkiln/page.hpp"

namespace pixkiln::page {

/// In two steps, so that the caller can wait for other results while the device sweeps all angles.
class SkewSearch {
 public:
  /// Returns at once.
  explicit SkewSearch(const Image& bits);

  /// Waits for the sweep, and then for a closer look at its best angle.
  [[nodiscard]] Skew finish() const;

 private:
  Image bits_;
  Download sweep_;
};

}  // namespace pixkiln::page
