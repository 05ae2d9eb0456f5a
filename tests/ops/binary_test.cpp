#include "base/layout.hpp"
#include "tests/device_test.hpp"
#include "tests/reference/page.hpp"
#include "tests/scattered.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Morphology);
IN_BOTH_SCHEDULES(Components);

TEST_P(Morphology, BitsMatchTheReferenceForEveryBrickWidth) {
  for (int width = 1; width <= 200; ++width) {
    const Brick brick{width, width % 3 == 0 ? 1 : pick(1, 12), static_cast<Boundary>(pick(0, 1))};
    const int columns = width % 4 == 0 ? pick(1, 70) : pick(400, 1200);
    const int rows = pick(1, 14);
    // About half of the windows then hold the rare value.
    const int rare = 40000 / (brick.width * brick.height);
    const HostImage sparse = scattered(columns, rows, rare, width);
    const HostImage dense = scattered(columns, rows, 65536 - rare, width);
    ASSERT_TRUE(same(dilate(on_device(sparse), brick), reference::dilate(sparse.view(), brick))) << width;
    ASSERT_TRUE(same(erode(as_view(dense), brick), reference::erode(dense.view(), brick))) << width;
  }
}

TEST_P(Morphology, BricksMayBeTallOrLargerThanTheImage) {
  for (int height = 1; height <= 200; height += pick(1, 7)) {
    const Brick brick{pick(0, 1) == 0 ? pick(1, 4) : pick(30, 90), height, static_cast<Boundary>(pick(0, 1))};
    const HostImage sparse = scattered(pick(1, 80), pick(1, 150), 40000 / (brick.width * height) + 9, height);
    const HostImage grown = reference::dilate(sparse.view(), brick);
    const HostImage shrunk = reference::erode(grown.view(), brick);
    ASSERT_TRUE(same(close(on_device(sparse), brick), shrunk)) << height;
    ASSERT_TRUE(same(open(on_device(grown), brick), reference::dilate(shrunk.view(), brick))) << height;
  }
  const HostImage dot =
      reference::paint({9, 9, 1, Sample::bit}, [](int x, int y, int) { return x + y == 0 ? 1 : 0; });
  EXPECT_TRUE(same(dilate(on_device(dot), {2000000, 2000000}), scattered(9, 9, 65536, 1)));
  EXPECT_TRUE(same(close_safe(on_device(dot), {2000000, 2000000}), dot));
}

TEST_P(Morphology, HugeBricksAndWideImagesTakeSeveralPassesAndTiles) {
  for (const auto& [columns, rows, brick] : {std::tuple{17001, 19, Brick{7, 3}},
                                             {17001, 5, Brick{9000, 2}},
                                             {9000, 20, Brick{4097, 17}},
                                             {70, 3000, Brick{3, 257}},
                                             {40, 5000, Brick{35, 2100}}}) {
    const int rare = std::max(40000 / (brick.width * brick.height), 1);
    const HostImage sparse = scattered(columns, rows, rare, rows);
    const HostImage grown = reference::dilate(sparse.view(), brick);
    ASSERT_TRUE(same(dilate(as_view(sparse), brick), grown)) << brick.width;
    ASSERT_TRUE(same(erode(on_device(grown), brick), reference::erode(grown.view(), brick))) << brick.width;
  }
}

TEST_P(Morphology, GreyTakesTheExtremesOfEachChannel) {
  for (int round = 0; round < 45; ++round) {
    const Sample type = std::array{Sample::u8, Sample::u16, Sample::f32}.at(round % 3);
    const HostImage pixels = reference::noise({pick(1, 90), pick(1, 40), pick(1, 4), type}, round);
    const Brick brick{pick(1, round < 30 ? 9 : 100), pick(1, round % 2 == 0 ? 3 : 70)};
    ASSERT_TRUE(same(dilate(as_view(pixels), brick), reference::dilate(pixels.view(), brick)));
    ASSERT_TRUE(same(erode(on_device(pixels), brick), reference::erode(pixels.view(), brick)));
  }
}

TEST_P(Morphology, SignedSamplesAndDoublesKeepTheirValues) {
  for (const Sample type : {Sample::i16, Sample::i32, Sample::f64}) {
    const HostImage pixels = reference::noise({pick(1, 50), pick(1, 20), 1, type}, 1);
    const Brick brick{pick(1, 30), pick(1, 6)};
    const HostImage grown = reference::dilate(pixels.view(), brick);
    ASSERT_TRUE(same(dilate(on_device(pixels), brick), grown));
    ASSERT_TRUE(same(close(on_device(pixels), brick), reference::erode(grown.view(), brick)));
  }
}

TEST_P(Morphology, SubtractLeavesTheInkThatTheOtherLacks) {
  for (const int width : {1, 31, 32, 33, 512, 700}) {
    const HostImage a = scattered(width, 5, 30000, 1);
    const HostImage b = scattered(width, 5, 30000, 2);
    EXPECT_TRUE(same(subtract(on_device(a), as_view(b)), reference::paint(a.shape(), [&](int x, int y, int) {
                       return reference::sample(a.view(), x, y) * (1 - reference::sample(b.view(), x, y));
                     })));
  }
}

TEST_P(Morphology, WrongCallsAreRefused) {
  const Image bits = on_device(scattered(8, 8, 100, 1));
  EXPECT_REFUSED(open(bits, {0, 3}), "width");
  EXPECT_REFUSED(dilate(on_device(row_of(Sample::i16, {1})), {1002, 1}), "1001");
  EXPECT_REFUSED(seed_fill(crop(bits, {0, 0, 4, 4}), bits), "alike");
  EXPECT_REFUSED(label(label(bits)), "bit");
}

std::vector<Component> components_in(const HostImage& labels) {
  std::vector<Component> found;
  for (int y = 0; y < labels.shape().height; ++y) {
    for (int x = 0; x < labels.shape().width; ++x) {
      const int number = labels.row<int>(y)[x];
      if (number == 0) continue;
      if (number > std::ssize(found)) found.push_back({{x, y, 1, 1}, 0});
      Component& component = found[number - 1];
      component = {enclose(component.box, {x, y, 1, 1}), component.area + 1};
    }
  }
  return found;
}

TEST_P(Components, MatchAFloodFill) {
  for (int round = 0; round < 40; ++round) {
    const auto connectivity = static_cast<Connectivity>(round % 2);
    // Up to the densities at which components wind through the whole image.
    const HostImage bits = scattered(pick(1, 300), pick(1, 200), round == 0 ? 0 : pick(5000, 45000), round);
    const HostImage labels = reference::label(bits.view(), connectivity);
    const std::vector<Component> expected = components_in(labels);
    const Image image = round % 3 == 0 ? as_view(bits) : on_device(bits);
    ASSERT_TRUE(same(label(image, {connectivity}), labels));
    ASSERT_EQ(components(image, {connectivity}), expected);

    const SizeFilter filter{pick(1, 6), pick(6, 80), connectivity};
    ASSERT_TRUE(same(filter_components(image, filter), reference::paint(bits.shape(), [&](int x, int y, int) {
                       const int area =
                           labels.row<int>(y)[x] == 0 ? 0 : expected[labels.row<int>(y)[x] - 1].area;
                       return area >= filter.min_area && area <= filter.max_area ? 1 : 0;
                     })));

    const HostImage seeds = scattered(bits.shape().width, bits.shape().height, 500, round + 100);
    std::vector<int> seeded(expected.size() + 1);
    for (int y = 0; y < bits.shape().height; ++y) {
      for (int x = 0; x < bits.shape().width; ++x) {
        if (reference::sample(seeds.view(), x, y) * labels.row<int>(y)[x] != 0)
          seeded[labels.row<int>(y)[x]] = 1;
      }
    }
    ASSERT_TRUE(same(
        seed_fill(as_view(seeds), image, {connectivity}),
        reference::paint(bits.shape(), [&](int x, int y, int) { return seeded[labels.row<int>(y)[x]]; })));
  }
}

}  // namespace
}  // namespace pixkiln::test
