#include <cmath>

#include "ops/panorama/blender.hpp"
#include "ops/panorama/min_cut.hpp"
#include "tests/device_test.hpp"
#include "tests/reference/panorama.hpp"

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
  for (const Shape shape : {Shape{333, 201, 3}, Shape{333, 201, 1, Sample::f32}}) {
    const HostImage photo = reference::noise(shape, 1);
    const double opaque = panorama::white_of(shape.type);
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

TEST_P(Layers, EqualTheReferenceAlongTheirSeams) {
  // The first round is large enough for cells of 2 pixels.
  for (int round = 0; round < 7; ++round) {
    const int cell = round == 0 ? 2 : 1;
    const Rect canvas = round == 0 ? Rect{0, 0, 901, 403} : Rect{0, 0, pick(60, 130), pick(20, 70)};
    const int channels = round % 3 == 1 ? 4 : 2;
    const int width = canvas.width;
    // Largest first, as they are pasted. The first has both ends of the canvas.
    const std::array<Rect, 3> areas{{canvas,
                                     {width / 8, 0, width / 2, canvas.height - 1},
                                     {width / 2 - 3, 5, width * 2 / 5, canvas.height - 5}}};
    std::vector<HostImage> pixels;
    std::vector<reference::PlacedLayer> layers;
    std::vector<panorama::LayerInfo> infos;
    std::vector<panorama::LayerRows> parts;
    for (int i = 0; i < 3; ++i) {
      const Rect& area = areas.at(i);
      const HostImage noise = reference::noise({area.width, area.height, channels}, pick(0, 1 << 30));
      pixels.push_back(paint(noise.shape(), [&](int x, int y, int c) {
        const bool clear = i == 0 ? x > width / 4 && x < width * 3 / 4 : x + y < 9;
        if (c == channels - 1) return clear ? 0.0 : 255 - 100 * (i % 2);
        return 40 + 50 * i + sample(noise.view(), x, y, c) / 4;
      }));
      layers.push_back({pixels.back().view(), {area.x, area.y}});
      infos.push_back({noise.shape(), {.position = Point{area.x, area.y}}});
      parts.push_back({i, 0, as_view(pixels.back())});
    }
    const LayerBlendOptions options{.levels = 4 - round % 4,
                                    .wrap = round % 2 == 0 ? Wrap::horizontal : Wrap::none};
    panorama::Blender blender(context(), panorama::Layout(infos, options), options);
    for (const panorama::LayerRows& rows : parts) blender.survey(rows);
    ASSERT_TRUE(blender.plan());
    const HostImage owners =
        download(blender.draw_owners(canvas, std::array<std::uint8_t, 4>{0, 1, 2, 3}, 1));
    const HostImage expected = reference::blend_along_seams(
        layers, {owners.view(), cell, *options.levels - cell / 2, options.wrap == Wrap::horizontal});
    ASSERT_TRUE(same(blender.render(0, canvas.height, parts), expected, 1)) << "round " << round;
  }
}

TEST_P(Layers, SomethingInOneLayerIsKeptWholeOrLeftOutWhole) {
  const HostImage photo = reference::photo({300, 200}, 1);
  const std::array<Rect, 4> areas{
      {{0, 0, 200, 140}, {100, 0, 200, 140}, {0, 60, 200, 140}, {100, 60, 200, 140}}};
  for (int round = 0; round < 8; ++round) {
    // Across a midway seam, and in every other round where all four meet.
    const Rect thing{pick(125, 145), round % 2 == 0 ? pick(75, 95) : pick(5, 20), pick(25, 40), pick(20, 30)};
    const auto cut = [&](const Rect& area, bool with_thing) {
      return paint({area.width, area.height, 2}, [&](int x, int y, int c) {
        if (c == 1) return 255.0;
        const bool hit = has_area(shared_area(thing, {area.x + x, area.y + y, 1, 1}));
        return with_thing && hit ? 250 : std::floor(sample(photo.view(), area.x + x, area.y + y) * 0.8);
      });
    };
    std::vector<Image> layers;
    layers.reserve(areas.size());
    for (int i = 0; i < 4; ++i)
      layers.push_back(
          placed(cut(areas.at(i), i == round / 2 % 2), {areas.at(i).x, areas.at(i).y}, context()));
    const auto is_clean = [&](const Image& result) {
      return same(result, cut({0, 0, 300, 200}, false)) || same(result, cut({0, 0, 300, 200}, true));
    };
    EXPECT_TRUE(is_clean(blend_layers(layers))) << "round " << round;
    EXPECT_FALSE(is_clean(blend_layers(layers, {.optimise_seams = false})));
  }
}

TEST_P(Layers, TheirOrderDoesNotMatter) {
  std::vector<Image> layers;
  for (const Point corner : {Point{0, 0}, {0, 0}, {40, 3}, {40, 30}, {3, 33}}) {
    const HostImage photo = reference::photo({70, 50}, pick(0, 1 << 30));
    layers.push_back(placed(
        paint({70, 50, 2}, [&](int x, int y, int c) { return c == 0 ? sample(photo.view(), x, y) : 255; }),
        corner, context()));
  }
  const HostImage first = download(blend_layers(layers, {.match_exposure = true}));
  for (int round = 0; round < 8; ++round) {
    std::swap(layers[round % 5], layers[pick(0, 4)]);
    ASSERT_TRUE(same(blend_layers(layers, {.match_exposure = true}), first));
  }
}

TEST_P(Layers, MatchedExposuresMeetAtTheirGeometricMean) {
  const std::vector<Image> layers{placed(flat(90, 20, 50), {}, context()),
                                  placed(flat(90, 20, 100), {60, 0}, context()),
                                  placed(flat(90, 20, 200), {120, 0}, context())};
  EXPECT_TRUE(same(blend_layers(layers, {.match_exposure = true}), flat(210, 20, 100)));
}

TEST_P(Layers, ANarrowOverlapOfLargeLayersStillFades) {
  const HostImage result = download(blend_layers(
      {placed(flat(1101, 1000, 100), {}, context()), placed(flat(1101, 1000, 160), {1098, 0}, context())},
      {.levels = 6}));
  for (int x = 1; x < 2199; ++x)
    ASSERT_THAT(sample(result.view(), x, 500) - sample(result.view(), x - 1, 500), testing::AnyOf(0, 1)) << x;
}

TEST_P(Layers, ThatAgreeInANarrowOverlapStayExact) {
  const HostImage photo = reference::noise({1500, 800, 2}, 1);
  const auto part = [&](int left, int width) {
    return paint({width, 800, 2},
                 [&](int x, int y, int c) { return c == 1 ? 255 : sample(photo.view(), left + x, y); });
  };
  EXPECT_TRUE(
      same(blend_layers({placed(part(0, 752), {}, context()), placed(part(751, 749), {751, 0}, context())}),
           part(0, 1500)));
}

TEST_P(Layers, FloatsFadeAsLightDoesAndInfinitiesStayPut) {
  const auto lit = [&](double gain, Point corner) {
    return placed(paint({200, 60, 2, Sample::f32},
                        [&](int x, int y, int c) {
                          if (c == 1) return 1.0;
                          return gain == 1 && x == 10 && y == 10 ? HUGE_VAL : gain * (y < 20 ? 1000 : 0.5);
                        }),
                  corner, context());
  };
  const HostImage result = download(blend_layers({lit(1, {}), lit(4, {120, 0})}));
  EXPECT_EQ(sample(result.view(), 10, 10), HUGE_VAL);
  EXPECT_NEAR(sample(result.view(), 160, 5), 2000, 100);
  // An even change, as for integers, would take the dark part far below zero.
  for (int x = 1; x < 320; ++x) {
    ASSERT_GE(sample(result.view(), x, 21), 0.49) << x;
    ASSERT_NEAR(sample(result.view(), x, 21) / sample(result.view(), x - 1, 21), 1.015, 0.02) << x;
  }
}

TEST(MinimumCut, IsTheCheapestOfAll) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  for (int round = 0; round < 60; ++round) {
    const Point size{1 + round % 4, 3};
    panorama::Grid<panorama::CutCell> cells(
        panorama::Window{{0, 0, size.x, size.y}, {round % 3 == 0 ? size.x : 0, 0}});
    const auto some = [&](int low) { return std::uniform_int_distribution<std::int64_t>(low, 20)(random); };
    cells.window.for_each([&](int x, int y, std::size_t at) {
      cells.values[at] = {2 * some(-20),
                          {cells.window.index(x + 1, y) < 0 ? 0 : some(0), y == 2 ? 0 : some(0)}};
    });
    const std::int64_t found = cost_of(cells, cheapest_cut(cells));
    panorama::Sides sides(cells.values.size());
    for (unsigned choice = 0; choice < 1U << sides.size(); ++choice) {
      for (std::size_t at = 0; at < sides.size(); ++at) sides[at] = choice >> at & 1;
      ASSERT_LE(found, cost_of(cells, sides));
    }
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
  EXPECT_REFUSED(blend_layers({grey_layer}, {.levels = 30}), "from 1 to 29");
  EXPECT_REFUSED(blend_layers({grey_layer}, {.type = Sample::i16}), "not i16");
  EXPECT_REFUSED(blend_layers({grey_layer, placed(flat(4, 4, 1), {90000, 90000}, context())}), "limit");
}

}  // namespace
}  // namespace pixkiln::test
