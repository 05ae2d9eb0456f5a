// The page model and what is counted in its answers, written the slow and obvious way.
#pragma once

#include "ops/page/model.hpp"
#include "ops/page/survey.hpp"
#include "tests/reference/pictures.hpp"

namespace pixkiln::reference {

struct Verdict {
  HostImage ink;
  HostImage ground;
};

Verdict judge(const PixelView& page);

/// Four channels, as page::CellCounts has them.
HostImage survey(const PixelView& odds, const page::Strictness& strictness);
HostImage average_cells(const PixelView& page, const PixelView& odds, int most);
/// As even_light.cl, with its images in that order.
HostImage even_light(const std::array<PixelView, 4>& images, int least_odds, int white);

}  // namespace pixkiln::reference
