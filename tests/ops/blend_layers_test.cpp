#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using reference::paint;
using reference::sample;

IN_BOTH_SCHEDULES(Layers);

Image placed(const HostImage& pixels, Point position, const Context& context) {
  return upload(pixels.view(), context).with_metadata({.position = position});
}

// Grey with alpha.
HostImage flat(int width, int height, int value) {
  return paint({width, height, 2}, [=](int, int, int c) { return c == 0 ? value : 255; });
}

TEST_P(Layers, CutFromOnePhotoGiveItBackExactly) {
  for (const Shape shape :
       {Shape{333, 201, 3}, Shape{333, 201, 1, Sample::u16}, Shape{333, 201, 1, Sample::f32}}) {
    const HostImage photo = reference::noise(shape, 1);
    const double opaque =
        std::map<Sample, double>{{Sample::u8, 255}, {Sample::u16, 65535}, {Sample::f32, 1}}[shape.type];
    const auto cut = [&](const Rect& area, bool with_hole) {
      return paint({area.width, area.height, shape.channels + 1, shape.type}, [&](int x, int y, int c) {
        if (with_hole && x + y < 40) return 0.0;
        return c == shape.channels ? opaque : sample(photo.view(), area.x + x, area.y + y, c);
      });
    };
    std::vector<Image> layers;
    for (const Rect area :
         {Rect{0, 0, 200, 201}, Rect{131, 0, 202, 120}, Rect{150, 115, 183, 86}, Rect{50, 50, 45, 30}}) {
      layers.push_back(placed(cut(area, area.x > 0), {area.x - 70, area.y + 9}, context()));
    }
    const Image result = blend_layers(layers);
    EXPECT_TRUE(same(result, cut({0, 0, shape.width, shape.height}, false)));
    EXPECT_EQ(result.metadata().position, (Point{-70, 9}));
  }
}

TEST_P(Layers, TheSeamIsMidwayAndSmooth) {
  const HostImage result = download(blend_layers(
      {placed(flat(600, 90, 100), {}, context()), placed(flat(600, 90, 160), {400, 0}, context())}));
  for (const int y : {0, 45, 89}) {
    const auto at = [&](int x) { return sample(result.view(), x, y); };
    EXPECT_EQ(at(0), 100);
    EXPECT_EQ(at(999), 160);
    EXPECT_NEAR(at(500), 130, 2);
    for (int x = 1; x < 1000; ++x) ASSERT_THAT(at(x) - at(x - 1), testing::AnyOf(0, 1)) << x << ',' << y;
  }
}

TEST_P(Layers, DetailComesFromOneSideOfTheSeam) {
  const auto checks = [](int phase) {
    return paint({300, 40, 2},
                 [=](int x, int y, int c) { return c == 0 ? 100 + 50 * ((x + y + phase) % 2) : 255; });
  };
  const Image result =
      blend_layers({placed(checks(0), {}, context()), placed(checks(1), {200, 0}, context())});
  EXPECT_TRUE(same(Download(crop(result, {0, 8, 244, 24})).pixels(),
                   reference::part_of(checks(0).view(), {0, 8, 244, 24}), 2));
  EXPECT_TRUE(same(Download(crop(result, {256, 8, 244, 24})).pixels(),
                   reference::part_of(checks(1).view(), {56, 8, 244, 24}), 2));
}

TEST_P(Layers, TransparentPixelsNeverBleedIn) {
  const auto disc = [](int value, int hidden) {
    return paint({200, 150, 2}, [=](int x, int y, int c) {
      const bool inside = (x - 100) * (x - 100) + (y - 75) * (y - 75) < 70 * 70;
      return inside ? std::array{value, 255}.at(c) : std::array{hidden, 0}.at(c);
    });
  };
  const auto blended = [&](int hidden) {
    return blend_layers(
        {placed(disc(170, hidden), {}, context()), placed(disc(190, hidden), {80, 0}, context())});
  };
  const HostImage result = download(blended(0));
  EXPECT_TRUE(same(blended(255), result));
  for (int x = 0; x < 280; ++x) {
    const bool covered = x > 30 && x < 250;
    EXPECT_EQ(sample(result.view(), x, 75, 1), covered ? 255 : 0);
    EXPECT_NEAR(sample(result.view(), x, 75), covered ? 180 : 0, 10);
  }
}

TEST_P(Layers, OneLayerAndDistantLayersStayAsTheyAre) {
  const HostImage patch = flat(30, 20, 77);
  EXPECT_TRUE(same(blend_layers({placed(patch, {5, 5}, context())}), patch));
  const HostImage expected = paint({130, 20, 2}, [](int x, int, int c) {
    return x < 30 || x >= 100 ? std::array{77, 255}.at(c) : 0;
  });
  EXPECT_TRUE(
      same(blend_layers({placed(patch, {}, context()), placed(patch, {100, 0}, context())}), expected));
}

TEST_P(Layers, ThatDisagreeAreRefused) {
  const Image grey_layer = on_device(flat(4, 4, 1));
  EXPECT_REFUSED(blend_layers({}), "was given 0");
  EXPECT_REFUSED(blend_layers({grey_layer, on_device(reference::noise({4, 4, 4}, 1))}), "must agree");
  EXPECT_REFUSED(blend_layers({grey_layer}, {.levels = 13}), "from 1 to 12");
  EXPECT_REFUSED(blend_layers({grey_layer, placed(flat(4, 4, 1), {90000, 90000}, context())}), "limit");
}

}  // namespace
}  // namespace pixkiln::test
