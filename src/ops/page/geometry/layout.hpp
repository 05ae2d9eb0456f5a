// Runs the steps of a page's geometry, which all end in one Framing for each page of the result.
#pragma once

#include "ops/page/framing.hpp"

namespace pixkiln::page {

struct PlacedPage {
  /// Empty if the steps found nothing to move, which leaves the page's tilt to the caller.
  std::optional<Framing> framing;
  PageFacts facts;
};

[[nodiscard]] bool wants_geometry(const PageOptions& options);

/// One page, or the two of a spread. Each has `facts`, and what the steps found. Waits for the device.
std::vector<PlacedPage> lay_out(const Analysis& found, const PageOptions& options, const PageFacts& facts);

}  // namespace pixkiln::page
