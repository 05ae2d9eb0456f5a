#include "tests/reference/page.hpp"

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using reference::badly_lit;
using reference::lettered;

IN_BOTH_SCHEDULES(Sauvola);
IN_BOTH_SCHEDULES(Rotate);
IN_BOTH_SCHEDULES(Pages);

TEST_P(Sauvola, MatchesTheReferenceAtAnySizeAndRadius) {
  for (int round = 0; round < 40; ++round) {
    const Shape shape{round % 4 == 0 ? pick(1900, 4200) : pick(1, 300), pick(1, 160)};
    const SauvolaOptions options{round % 10 == 0 ? pick(129, 900) : pick(2, round % 2 == 0 ? 128 : 12),
                                 pick(0, 100) / 100.0};
    const HostImage grey = round % 3 == 0 ? reference::noise(shape, round) : reference::photo(shape, round);
    ASSERT_TRUE(same(sauvola(as_view(grey), options), reference::sauvola(grey.view(), options)))
        << to_string(shape) << ", radius " << options.radius << ", k " << options.k;
  }
  const HostImage page = reference::page({700, 300}, 1);
  EXPECT_TRUE(same(sauvola(on_device(page)), reference::sauvola(page.view(), {})));
  EXPECT_REFUSED(sauvola(on_device(page), {.radius = 1}), "radius");
}

TEST_P(Rotate, IsBilinearAboutTheCentre) {
  for (int round = 0; round < 30; ++round) {
    const bool deep = round % 5 == 0;
    const HostImage pixels =
        reference::noise({pick(1, 200), pick(1, 90), deep ? 3 : 1, deep ? Sample::u16 : Sample::u8}, round);
    const double degrees = round % 2 == 0 ? pick(-1700, 1700) / 100.0 : pick(-360, 360);
    const double white = deep ? 65535 : 255;
    // A place is off by up to 1/256 of a pixel on each axis.
    ASSERT_TRUE(same(rotate(as_view(pixels), {degrees}), reference::rotate(pixels.view(), degrees, white),
                     white / 128 + 1))
        << degrees;
  }
}

TEST_P(Rotate, RightAnglesMovePixelsUnchanged) {
  const HostImage pixels = reference::noise({53, 22}, 1);
  const HostImage turned =
      reference::paint({22, 53}, [&](int x, int y, int) { return pixels.row(21 - x)[y]; });
  EXPECT_TRUE(same(rotate(on_device(pixels), {90, RotatedSize::expand}), turned));
  EXPECT_TRUE(same(rotate(on_device(pixels), {0}), pixels));
}

TEST_P(Pages, FlattenWhitensThePaperAndKeepsTheInk) {
  for (const int size : {18, 40, 150}) {
    const HostImage ink = lettered({pick(900, 1000), pick(100, 200)});
    const HostImage expected = reference::paint(
        {ink.shape().width, ink.shape().height},
        [&](int x, int y, int) { return reference::sample(ink.view(), x, y) == 1 ? 30.0 * 255 / 230 : 255; });
    EXPECT_TRUE(same(flatten(as_view(badly_lit(ink, 0)), {size}), expected, size < 100 ? 3 : 9)) << size;
  }
}

TEST_P(Pages, SkewIsFoundWithinATenthOfADegree) {
  for (const double degrees : {0.0, 0.3, -15.0, 15.0, pick(-1500, 1500) / 100.0, pick(-300, 300) / 100.0}) {
    const Skew skew = find_skew(as_view(lettered({pick(550, 2200), 400}, degrees)));
    EXPECT_NEAR(skew.degrees.value_or(99), degrees, 0.1);
    EXPECT_GE(skew.confidence, 2);
  }
  const Skew blank = find_skew(on_device(lettered({15, 15})));
  EXPECT_EQ(blank.degrees, 0);
  EXPECT_EQ(blank.confidence, 0);
}

TEST_P(Pages, ABadlyLitPageGivesBackItsInk) {
  for (const Shape shape : {Shape{pick(300, 500), 171}, Shape{1, 1}, Shape{17, 2}, Shape{3, 40}}) {
    const HostImage ink = lettered(shape);
    const Image found = clean_page(as_view(badly_lit(ink, 0)), {.deskew = false}).image;
    // The model may round a corner.
    const double wrong = sum(not_equal(eight_bit(found), eight_bit(on_device(ink))))[0] / 255;
    EXPECT_LE(wrong, 0.001 * shape.width * shape.height) << to_string(shape);
  }
}

TEST_P(Pages, GreysThatAreOnlyBlackAndWhiteAreKeptExactly) {
  const HostImage ink = lettered({200, 90}, 2);
  EXPECT_TRUE(same(clean_page(eight_bit(on_device(ink)), {.deskew = false}).image, ink));
}

TEST_P(Pages, ANoisyTiltedPageGivesTheSameBitsInBothSchedules) {
  const HostImage page = badly_lit(lettered({613, 307}, 4), 14);
  const CleanPage cleaned = clean_page(as_view(page));
  EXPECT_NEAR(cleaned.facts.skew->degrees.value_or(0), 4, 0.1);
  EXPECT_NEAR(find_skew(cleaned.image).degrees.value_or(99), 0, 0.1);
  EXPECT_TRUE(
      same(cleaned.image, download(clean_page(upload(page.view(), context_for(Schedule::cpu))).image)));
}

}  // namespace
}  // namespace pixkiln::test
