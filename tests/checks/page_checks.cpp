#include <cmath>

#include "ops/page/layers.hpp"
#include "ops/page/rendering.hpp"
#include "tests/checks/example_checks.hpp"
#include "tests/checks/families.hpp"
#include "tests/reference/page.hpp"
#include "tests/reference/page_model.hpp"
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

// A page of lettered() that is as small as these would be all margin.
HostImage some_letters(const Shape& shape) {
  const HostImage page = reference::lettered({130, 130});
  return paint(with_samples(shape, 1, Sample::bit),
               [&](int x, int y, int) { return sample(page.view(), x + 20, y + 38); });
}

// The model takes most of the time that Oclgrind needs, so it sees one page, of one of its coarsest cells.
void check_clean_page(const Context& context) {
  const HostImage page = reference::badly_lit(some_letters({61, 53}), 5);
  const Image image = upload(page.view(), context);
  const page::Verdict found = page::judge(view_into_noise(page, context));
  const reference::Verdict expected = reference::judge(page.view());
  require_same("the odds of ink", found.ink, expected.ink);
  require_same("the odds of the ground", found.ground, expected.ground);
  const page::Strictness strictness = page::strictness_of(Despeckle::strong);
  require_same("survey",
               page::Survey(page::count_ink(found.ink, strictness)).cells().on_device(4, Sample::u8, context),
               reference::survey(expected.ink.view(), strictness));
  require_same("average_cells", page::average_cells(image, found.ink, page::bare_odds),
               reference::average_cells(page.view(), expected.ink.view(), page::bare_odds));
  const HostImage gains =
      paint(with_samples(page.shape(), 1, Sample::u16), [](int x, int, int) { return 2000 + 30 * x; });
  require_same("even_light", page::even_light(image, upload(gains.view(), context), image, found.ink, 200),
               reference::even_light({page.view(), gains.view(), page.view(), expected.ink.view()},
                                     page::doubtful_odds, 200));
}

void check_layers(const Context& context) {
  const HostImage ink = some_letters({61, 35});
  const HostImage none = paint(ink.shape(), [](int, int, int) { return 0; });
  const HostImage red = paint(with_samples(ink.shape(), 3, Sample::u8), [&](int x, int y, int c) {
    return sample(ink.view(), x, y) == 0 ? 255 : c == 0 ? 200 : 0;
  });
  const Image nowhere = upload(none.view(), context);
  const auto split =
      page::split_into_layers(upload(red.view(), context), {upload(ink.view(), context), nowhere, nowhere});
  const auto* layers = std::get_if<page::Layers>(&split);
  require(layers != nullptr && layers->size() == 1, "the layers of a red page");
  const Rect& area = layers->front().area;
  require_same("a stencil", layers->front().image,
               paint({area.width, area.height, 1, Sample::bit},
                     [&](int x, int y, int) { return sample(ink.view(), area.x + x, area.y + y); }));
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
          {"layers", check_layers},
          {"skew", check_skew}};
}

}  // namespace pixkiln::checks
