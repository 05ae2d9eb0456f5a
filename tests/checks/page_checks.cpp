#include <cmath>

#include "tests/checks/families.hpp"
#include "tests/reference/page.hpp"
#include "tests/scattered.hpp"

namespace pixkiln::checks {
namespace {

void check_otsu(const Context& context) {
  const HostImage page = reference::page({150, 37}, 1);
  const Image image = upload(page.view(), context);
  require_same("histogram", histogram(image), reference::histogram(page.view()));
  require_same("otsu", otsu(image), reference::otsu(page.view()));
  const Rect part{0, 0, 45, 23};
  const HostImage deep = paint({part.width, part.height, 1, Sample::u16},
                               [&](int x, int y, int) { return 1000 + page.row(y)[x]; });
  require_same("otsu of u16", otsu(upload(deep.view(), context)),
               reference::otsu(reference::part_of(page.view(), part)));
}

void check_sauvola(const Context& context) {
  const HostImage page = reference::photo({83, 19}, 1);
  // The second window is larger than the page, which takes another kernel on a GPU.
  for (const int radius : {3, 20}) {
    require_same("sauvola", sauvola(upload(page.view(), context), {radius, 0.1}),
                 reference::sauvola(page.view(), {radius, 0.1}));
  }
}

void check_morphology(const Context& context) {
  const HostImage bits = test::scattered(131, 11, 500, 1);
  const Image image = upload(bits.view(), context);
  require_same("dilate", dilate(image, {41, 3}), reference::dilate(bits.view(), {41, 3}));
  const HostImage grown = reference::dilate(bits.view(), {});
  require_same("subtract", subtract(dilate(image), image), paint(bits.shape(), [&](int x, int y, int) {
                 return sample(grown.view(), x, y) - sample(bits.view(), x, y);
               }));
  const HostImage pixels = noise({45, 7}, 1);
  require_same("erode", erode(upload(pixels.view(), context)), reference::erode(pixels.view(), {}));
}

void check_components(const Context& context) {
  // Tall enough for several groups, and dense enough for components that wind through them.
  const HostImage bits = test::scattered(67, 101, 26000, 1);
  const Image image = upload(bits.view(), context);
  const HostImage labels = reference::label(bits.view(), Connectivity::eight);
  require_same("label", label(image), labels);
  std::map<int, int> areas;
  for (int y = 0; y < bits.shape().height; ++y) {
    for (int x = 0; x < bits.shape().width; ++x) areas[labels.row<int>(y)[x]] += labels.row<int>(y)[x] > 0;
  }
  require_same("filter_components", filter_components(image, {.min_area = 5}),
               paint(bits.shape(), [&](int x, int y, int) { return areas[labels.row<int>(y)[x]] >= 5; }));
}

void check_rotate(const Context& context) {
  const HostImage pixels = noise({53, 22}, 1);
  require_same("rotate", rotate(upload(pixels.view(), context), {7}),
               reference::rotate(pixels.view(), 7, 255), 3);
}

void check_clean_page(const Context& context) {
  const HostImage ink = reference::lettered({141, 75});
  require_same("clean_page",
               clean_page(upload(reference::badly_lit(ink, 0), context), {.deskew = false}).image, ink);
}

void check_skew(const Context& context) {
  const auto lines = [](int x, int y, int) { return std::fmod(y + x * 0.0875, 8) < 3; };
  const Skew skew = find_skew(upload(paint({91, 27, 1, Sample::bit}, lines), context));
  require(std::abs(skew.degrees.value_or(0) - 5) < 0.5, "the angle of find_skew");
}

}  // namespace

std::vector<Check> page_checks() {
  return {{"otsu", check_otsu},
          {"sauvola", check_sauvola},
          {"morphology", check_morphology},
          {"components", check_components},
          {"rotate", check_rotate},
          {"clean-page", check_clean_page},
          {"skew", check_skew}};
}

}  // namespace pixkiln::checks
