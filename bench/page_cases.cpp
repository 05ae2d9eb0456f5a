#include <fmt/format.h>

#include "base/layout.hpp"
#include "bench/workloads.hpp"
#include "tests/reference/page.hpp"
#include "tests/reference/page_model.hpp"

namespace pixkiln::bench {
namespace {

HostImage page_rows(const Shape& shape) {
  return reference::page(shape, 1);
}

ImageCase threshold_case() {
  const auto expected = [](const PixelView& pixels) {
    return reference::threshold(pixels, std::vector<Threshold>(pixels.shape.channels));
  };
  return {"threshold", "to bits", page_shape, page_rows, [](const Image& image) { return threshold(image); },
          expected};
}

HostImage leptonica_grey(const PixelView& pixels) {
  return reference::paint({pixels.shape.width, pixels.shape.height}, [&](int x, int y, int) {
    const auto channel = [&](int c) { return reference::sample(pixels, x, y, c % pixels.shape.channels); };
    return std::floor((3 * channel(0) + 5 * channel(1) + 2 * channel(2) + 5) / 10);
  });
}

ImageCase sauvola_case(std::string name, int radius, Bound bound = {}) {
  return {.name = std::move(name),
          .about = fmt::format("radius {}", radius),
          .shape = page_shape,
          .pattern = page_rows,
          .operation = [radius](const Image& image) { return sauvola(image, {radius}); },
          .reference =
              [radius](const PixelView& pixels) {
                return reference::sauvola(leptonica_grey(pixels).view(), {radius});
              },
          .bound = std::move(bound)};
}

ImageCase dilation_case(std::string name, const Brick& brick, Bound bound = {}) {
  return {.name = std::move(name),
          .about = fmt::format("a brick of {}x{}", brick.width, brick.height),
          .shape = with_samples(page_shape, 1, Sample::bit),
          .pattern = ruled_ink,
          .operation = [brick](const Image& image) { return dilate(image, brick); },
          .reference = [brick](const PixelView& pixels) { return reference::dilate(pixels, brick); },
          .taps_per_pixel = brick.width + brick.height,
          .bound = std::move(bound)};
}

ImageCase opening_case(std::string name, const Brick& brick, Bound bound = {}) {
  ImageCase opening = dilation_case(std::move(name), brick, std::move(bound));
  opening.operation = [brick](const Image& image) { return open(image, brick); };
  opening.reference = [brick](const PixelView& pixels) {
    return reference::dilate(reference::erode(pixels, brick).view(), brick);
  };
  return opening;
}

// The model's time depends on how much ink there is, so the letters fill the page to its edges.
Workload ink_workload(const Context& context) {
  constexpr Shape a4{2480, 3508};
  constexpr double grain = 6;
  // The reference would take half a minute for the whole page.
  const HostImage piece = reference::badly_lit(reference::lettered({a4.width, 100}), grain);
  require_equal(page::judge(upload(piece.view(), context)).ink, reference::judge(piece.view()).ink.view());
  const HostImage whole = reference::badly_lit(reference::lettered(a4), grain);
  std::vector<Image> pages;
  while (pages.size() < rotation_of(bytes_of(a4))) pages.push_back(upload(whole.view(), context));
  return {[pages](std::size_t call) { page::judge(pages[call % pages.size()]).ink.evaluate(); },
          2 * bytes_of(a4)};
}

}  // namespace

std::vector<Case> page_cases() {
  using enum Variation;
  std::vector<Case> cases;
  add_cases(cases, {"histogram", "", page_shape, page_rows, histogram, reference::histogram, false},
            {odd, view, colour, tenfold, tiny});
  add_cases(cases, threshold_case(), {odd, view, colour, tenfold, tiny});
  add_cases(
      cases,
      {"otsu", "histogram, host step and threshold", page_shape, page_rows, otsu, reference::otsu, false},
      {colour, tiny});
  add_cases(cases, sauvola_case("sauvola", 25), {odd, view, colour, tenfold, tiny});
  add_cases(cases, sauvola_case("sauvola99", 99, no_cliff_from("sauvola")));
  add_cases(cases, sauvola_case("sauvola7", 7, no_cliff_from("sauvola")));
  add_cases(cases, dilation_case("dilate5", {5, 5}), {odd, view, tenfold, tiny});
  add_cases(cases, dilation_case("dilate3", {3, 3}, no_cliff_from("dilate5")));
  add_cases(cases, dilation_case("dilate1x15", {1, 15}, no_cliff_from("dilate5")));
  add_cases(cases, dilation_case("dilate21", {21, 21}, no_cliff_from("dilate5")));
  add_cases(cases, opening_case("open150", {150, 1}), {odd, view, tenfold, tiny});
  add_cases(cases, opening_case("open1x150", {1, 150}, no_cliff_from("open150")));
  add_cases(cases, opening_case("open75x75", {75, 75}, no_cliff_from("open150")));
  add_cases(cases, opening_case("open600", {600, 1}, no_cliff_from("open150")));
  cases.push_back({"ink", "the page model on 2480x3508 u8, full of letters", ink_workload});
  return cases;
}

}  // namespace pixkiln::bench
