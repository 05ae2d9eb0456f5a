#include "ops/page/geometry/thumbnail.hpp"

#include "pixkiln/point.hpp"
#include "pixkiln/resize.hpp"

namespace pixkiln::page {
namespace {

Image shrunk(const Image& page) {
  // Places an edge to a thousandth of the page, and leaves little of a camera's noise.
  constexpr double longer_side = 512;
  const double scale = std::min(1.0, longer_side / std::max(page.width(), page.height()));
  const auto side = [&](int length) { return std::max(1, static_cast<int>(std::lround(length * scale))); };
  const Image small = resize(page, {side(page.width()), side(page.height()), Filter::bilinear});
  return small.channels() == 3 ? small : reorder(small, {0, 0, 0});
}

// Along the rows, and transposed, so that two calls cover a square.
template <typename Pick>
CellMap<Colour> extremes_transposed(const CellMap<Colour>& colours, const Pick& pick) {
  constexpr int reach = 3;
  CellMap<Colour> result(colours.height, colours.width);
  for_each_cell(colours.area(), [&](Point at) {
    Colour extreme = colours[at];
    for (int x = std::max(at.x - reach, 0); x <= std::min(at.x + reach, colours.width - 1); ++x) {
      const Colour& other = colours[{x, at.y}];
      extreme = {pick(extreme[0], other[0]), pick(extreme[1], other[1]), pick(extreme[2], other[2])};
    }
    result[{at.y, at.x}] = extreme;
  });
  return result;
}

}  // namespace

Thumbnail::Thumbnail(const Analysis& found)
    : colours(Download(shrunk(found.reduced))),
      to_page{{1.0 * found.page.width() / colours.width, 0, 0, 0, 1.0 * found.page.height() / colours.height,
               0, 0, 0, 1}} {}

CellMap<Colour> Thumbnail::without_ink() const {
  const auto lighter = [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); };
  const auto darker = [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); };
  const CellMap<Colour> lightest = extremes_transposed(extremes_transposed(colours, lighter), lighter);
  return extremes_transposed(extremes_transposed(lightest, darker), darker);
}

}  // namespace pixkiln::page
