#include <cstring>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Frames);

std::vector<std::uint8_t> bytes_of(const Frame& frame) {
  std::vector<std::uint8_t> bytes(frame.format().bytes());
  std::uint8_t* next = bytes.data();
  for (const Image& plane : frame.planes()) {
    download(plane, next, plane.shape().row_bytes());
    next += plane.shape().row_bytes() * plane.height();
  }
  return bytes;
}

Frame noise_frame(const FrameFormat& format, const Context& context) {
  FrameStaging staging(format, context);
  std::memcpy(staging.bytes().data(), reference::noise({static_cast<int>(format.bytes()), 1}, 1).row(0),
              format.bytes());
  return staging.upload();
}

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

}  // namespace
}  // namespace pixkiln::test
