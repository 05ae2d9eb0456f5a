#include "tests/frame_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Frames);

void expect_scaled_right(const Frame& frame, const ResizeOptions& size) {
  const FrameFormat& format = frame.format();
  EXPECT_TRUE(bytes_of(convert(resize(frame, size), PixelFormat::yuv420p)) ==
              reference::resize_frame(bytes_of(frame).data(), format, size.width, size.height, size.filter))
      << format.width << 'x' << format.height << " to " << size.width << 'x' << size.height;
}

TEST(FrameFormat, OddSizesRoundChromaUp) {
  EXPECT_EQ((FrameFormat{PixelFormat::nv12, 5, 3}.bytes()), 27U);
  EXPECT_EQ((FrameFormat{PixelFormat::yuv420p, 321, 241}.bytes()), 116323U);
}

TEST_P(Frames, PlanesOfAnyPitchBecomePlanarAndBack) {
  const std::array<std::uint8_t, 13> luma{1, 2, 3, 0, 0, 4, 5, 6, 0, 0, 7, 8, 9};
  const std::array<std::uint8_t, 11> chroma{10, 20, 11, 21, 0, 0, 0, 12, 22, 13, 23};
  const Frame nv12 = upload({PixelFormat::nv12, 3, 3},
                            std::array{PlaneView{luma.data(), 5}, PlaneView{chroma.data(), 7}}, context());
  const Frame planar = convert(nv12, PixelFormat::yuv420p);
  EXPECT_THAT(bytes_of(planar),
              testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 20, 21, 22, 23));
  EXPECT_EQ(bytes_of(convert(planar, PixelFormat::nv12)), bytes_of(nv12));
}

TEST_P(Frames, ScaleAtEverySitingAndOddSizes) {
  for (int round = 0; round < 24; ++round) {
    const FrameFormat format{static_cast<PixelFormat>(round % 2), pick(100, 200), pick(2, 80),
                             static_cast<ChromaSiting>(round % 3)};
    expect_scaled_right(noise_frame(format, context()), {pick(70, 300), pick(2, 120)});
  }
}

TEST_P(Frames, FieldsAreScaledApart) {
  const Frame frame =
      noise_frame({PixelFormat::yuv420p, 96, 120, ChromaSiting::left, FieldOrder::top_first}, context());
  for (const int height : {4, 52, 88, 300}) expect_scaled_right(frame, {64, height});
}

TEST_P(Frames, ACropScalesLikeAFrameOfItsOwn) {
  const Frame frame = noise_frame({PixelFormat::nv12, 160, 90}, context());
  const Frame part = crop(frame, {.top = 4, .bottom = 7, .left = 6, .right = 3});
  EXPECT_EQ(part.format(), (FrameFormat{PixelFormat::nv12, 151, 79}));
  EXPECT_EQ(bytes_of(part)[0], bytes_of(frame)[4 * 160 + 6]);
  EXPECT_EQ(bytes_of(part)[std::size_t{151} * 79], bytes_of(frame)[160 * 90 + 2 * 160 + 6]);
  expect_scaled_right(part, {80, 44});
  EXPECT_REFUSED(crop(frame, {.left = 1}), "must be even");
  EXPECT_REFUSED(crop(frame, {.top = 50, .bottom = 40}), "nothing would be left");
}

TEST_P(Frames, TheScalerWritesPlanarChromaItself) {
  const Frame frame = noise_frame({PixelFormat::nv12, 160, 90}, context());
  const std::uint64_t before = context().statistics().launches;
  bytes_of(convert(resize(frame, {80, 44}), PixelFormat::yuv420p));
  EXPECT_EQ(context().statistics().launches - before, 2U);
}

TEST_P(Frames, RefillingAStagingLeavesEarlierFramesAlone) {
  FrameStaging staging({PixelFormat::yuv420p, 16, 16}, context());
  std::ranges::fill(staging.bytes(), std::byte{1});
  const Frame first = staging.upload();
  std::ranges::fill(staging.bytes(), std::byte{2});
  EXPECT_THAT(bytes_of(staging.upload()), testing::Each(2));
  EXPECT_THAT(bytes_of(first), testing::Each(1));
}

TEST(FrameLayouts, HoldTheSameSamples) {
  const auto repacked = [](PixelFormat from, int width, const std::vector<std::uint8_t>& bytes,
                           PixelFormat to) {
    return bytes_of(convert(frame_of({from, width, 1}, bytes, in_own_schedule()), to));
  };
  using enum PixelFormat;
  using Bytes = std::vector<std::uint8_t>;
  EXPECT_EQ(repacked(nv21, 3, {1, 2, 3, 20, 10, 21, 11}, yuv420p), (Bytes{1, 2, 3, 10, 11, 20, 21}));
  EXPECT_EQ(repacked(yuv422p, 3, {1, 2, 3, 10, 11, 20, 21}, yuyv422), (Bytes{1, 10, 2, 20, 3, 11, 3, 21}));
  EXPECT_EQ(repacked(uyvy422, 3, {10, 1, 20, 2, 11, 3, 21, 9}, yuv422p), (Bytes{1, 2, 3, 10, 11, 20, 21}));
  EXPECT_EQ(repacked(p010, 1, {0xff, 0xff, 0x40, 0, 0, 0x80}, yuv420p10), (Bytes{0xff, 3, 1, 0, 0, 2}));
  EXPECT_EQ(repacked(gbrp, 1, {1, 2, 3}, bgra), (Bytes{2, 1, 3, 255}));
  EXPECT_EQ(repacked(gray, 2, {7, 250}, yuv420p), (Bytes{7, 250, 128, 128}));
}

TEST_P(Frames, ColoursFollowMatrixAndRangeToTheLastRowAndColumn) {
  const auto rgb_of = [](FrameFormat format, std::array<int, 3> yuv) {
    format.width = 37;
    format.height = 5;
    return bytes_of(
        convert(painted_frame(format, context(), [&](int plane, int, int) { return yuv.at(plane); }),
                PixelFormat::rgb24));
  };
  const auto expect_all = [](const std::vector<std::uint8_t>& bytes, std::array<int, 3> rgb) {
    for (std::size_t i = 0; i < bytes.size(); ++i) ASSERT_EQ(bytes[i], rgb.at(i % 3)) << "sample " << i;
  };
  expect_all(rgb_of({.matrix = ColourMatrix::bt709}, {63, 102, 240}), {255, 1, 0});
  expect_all(rgb_of({}, {63, 102, 240}), {233, 0, 2});
  expect_all(rgb_of({.matrix = ColourMatrix::bt2020}, {100, 110, 150}), {135, 87, 59});
  expect_all(rgb_of({.range = ColourRange::full}, {16, 128, 128}), {16, 16, 16});
  EXPECT_REFUSED(rgb_of({.matrix = static_cast<ColourMatrix>(14)}, {}), "matrix 14");
}

// A ramp stays one under any filter, so a chroma sample's value tells where it was taken.
TEST_P(Frames, ChromaOfAnOddSizeStaysOnItsLuma) {
  const FrameFormat format{PixelFormat::yuv420p, 61, 41, ChromaSiting::top_left, {}, ColourMatrix::bt709};
  const Frame ramps =
      painted_frame(format, context(), [](int plane, int x, int y) { return 40 + 4 * (plane == 1 ? x : y); });
  const Frame whole = convert(ramps, {.pixels = PixelFormat::yuv444p, .size = {.filter = Filter::bilinear}});
  EXPECT_TRUE(
      same(whole.planes()[1], reference::paint({61, 41}, [](int x, int, int) { return 40 + 2 * x; })));
  EXPECT_TRUE(
      same(whole.planes()[2], reference::paint({61, 41}, [](int, int y, int) { return 40 + 2 * y; })));
}

TEST_P(Frames, DitherKeepsTheMeanThatRoundingLoses) {
  const Frame deep = painted_frame({PixelFormat::gray10, 48, 32, {}, {}, {}, ColourRange::limited}, context(),
                                   [](int, int, int) { return 401; });
  EXPECT_THAT(bytes_of(convert(deep, PixelFormat::gray)), testing::Each(100));
  const auto dithered = bytes_of(convert(deep, {.pixels = PixelFormat::gray, .dither = true}));
  EXPECT_EQ(std::ranges::count(dithered, 101), 48 * 32 / 4);
  EXPECT_EQ(std::ranges::count(dithered, 100), 48 * 32 * 3 / 4);
}

TEST(FrameFormat, ConversionKeepsShapeAndColours) {
  const FrameFormat dvd{.width = 720, .height = 480, .aspect = {32, 27}};
  EXPECT_EQ(pixkiln::converted(dvd, {.size = {640, 360}}).aspect, (Ratio{1, 1}));
  EXPECT_EQ(pixkiln::converted({.width = 640, .height = 360}, {.size = {320, 360}}).aspect, (Ratio{2, 1}));
  EXPECT_EQ(pixkiln::converted(dvd, {.size = {.height = 1080}}).matrix, ColourMatrix::bt601);
  EXPECT_EQ(pixkiln::converted({PixelFormat::rgb24, 1920, 1080}, {PixelFormat::nv12}).matrix,
            ColourMatrix::bt709);
  EXPECT_EQ(parse_pixel_format("YUV420P10LE"), PixelFormat::yuv420p10);
  EXPECT_EQ(parse_colour_matrix("BT.709"), ColourMatrix::bt709);
}

TEST_P(Frames, BarsEndAtTheFirstSignOfPicture) {
  for (int round = 0; round < 10; ++round) {
    const FrameFormat format{PixelFormat::yuv420p, pick(100, 300), pick(100, 200)};
    const Margins bars{pick(0, 40), pick(0, 40), pick(0, 40), pick(0, 40)};
    const int level = round % 2 == 0 ? 200 : 26;
    const Frame frame = painted_frame(format, context(), [&](int, int x, int y) {
      const bool inside =
          y >= bars.top && y < format.height - bars.bottom && x >= bars.left && x < format.width - bars.right;
      return inside ? level : pick(14, 18);
    });
    EXPECT_TRUE(find_bars(frame) == bars) << "round " << round;
  }
  const auto with_dot = [](int level) {
    return find_bars(painted_frame({PixelFormat::gray, 99, 99, {}, {}, {}, ColourRange::limited}, context(),
                                   [=](int, int x, int y) {
                                     return x == 50 && y == 7 ? level : y > 40 ? 99 : 16;
                                   }));
  };
  EXPECT_EQ(with_dot(16).value().top, 41);
  EXPECT_EQ(with_dot(30).value().top, 7);
  EXPECT_FALSE(
      find_bars(painted_frame({.width = 33, .height = 9}, context(), [](int, int, int) { return 16; })));
}

TEST_P(Frames, ThinBlueIsNoBar) {
  for (const PixelFormat pixels : {PixelFormat::yuv420p, PixelFormat::nv12, PixelFormat::yuv420p10}) {
    const auto with_underscore = [&](int blue) {
      const auto paint = [=](int plane, int x, int y) {
        if (plane == 0) return y < 50 ? 99 : y == 56 && x < 4 ? 41 : 16;
        return plane == 1 && y == 28 && x < 2 ? blue : 128;
      };
      return convert(painted_frame({PixelFormat::yuv420p, 200, 80}, context(), paint), pixels);
    };
    EXPECT_EQ(find_bars(with_underscore(240)).value().bottom, 23);
    // So near the picture, as much grey is a codec's ringing.
    EXPECT_EQ(find_bars(with_underscore(128)).value().bottom, 30);
  }
}

}  // namespace
}  // namespace pixkiln::test
