#include <cmath>

#include "tests/frame_test.hpp"
#include "tests/reference/video_pictures.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(ToneMap);

FrameFormat hdr_format(PixelFormat pixels, int width, int height, float peak_nits,
                       ColourTransfer transfer = ColourTransfer::pq) {
  return {.pixels = pixels, .width = width, .height = height, .transfer = transfer, .peak_nits = peak_nits};
}

// Grey, of `nits(x, y)`.
template <typename Nits>
Frame lit_frame(const FrameFormat& format, const Context& context, Nits nits) {
  return painted_frame(format, context, [&](int plane, int x, int y) {
    return plane > 0 ? 512 : std::round(64 + 876 * reference::pq_signal(nits(x, y)));
  });
}

TEST_P(ToneMap, SubsampledFramesFollowTheReference) {
  for (int round = 0; round < 24 && !HasFailure(); ++round) {
    const bool hlg = round % 3 == 0;
    const bool interleaved = round % 2 == 0;
    FrameFormat format = hdr_format(interleaved ? PixelFormat::p010 : PixelFormat::yuv420p10, pick(1, 70),
                                    pick(1, 9), static_cast<float>(pick(410, hlg ? 1000 : 10000)),
                                    hlg ? ColourTransfer::hlg : ColourTransfer::pq);
    format.siting = static_cast<ChromaSiting>(pick(0, 5));
    const std::vector<Shape> shapes = format.plane_shapes();
    const Shape chroma{shapes[1].width, shapes[1].height, 1, Sample::u16};
    std::vector<HostImage> planes;
    planes.push_back(reference::paint(shapes[0], [&](int, int, int) { return pick(0, 1023); }));
    while (planes.size() < 3)
      planes.push_back(reference::paint(chroma, [&](int, int, int) { return pick(380, 644); }));
    std::vector<Image> views;
    views.reserve(shapes.size());
    for (const Shape& shape : shapes) {
      views.push_back(as_view(reference::paint(shape, [&](int x, int y, int c) {
        return reference::sample(planes[views.size() + c].view(), x, y) * (interleaved ? 64 : 1);
      })));
    }
    const bool deep = round % 4 == 1;
    const Frame result = convert(
        Frame(format, views), {.pixels = deep ? PixelFormat::yuv420p10 : PixelFormat::yuv420p, .sdr = true});
    const std::vector<HostImage> expected = reference::tone_map_420(planes, format, deep ? 10 : 8);
    for (int p = 0; p < 3; ++p)
      EXPECT_TRUE(same(result.planes()[p], expected[p], deep ? 2 : 1)) << "round " << round;
  }
}

TEST(ToneMapping, RgbFollowsTheReference) {
  const HostImage signal = reference::noise({61, 20, 3, Sample::u16}, 1);
  for (const ColourTransfer transfer : {ColourTransfer::pq, ColourTransfer::hlg}) {
    const Frame frame(hdr_format(PixelFormat::rgb48, 61, 20, 1000, transfer),
                      {upload(signal.view(), in_own_schedule())});
    const HostImage expected = reference::paint({61, 20, 3}, [&](int x, int y, int c) {
      const auto at = [&](int channel) { return reference::sample(signal.view(), x, y, channel) / 65535; };
      return std::round(255 * reference::tone_map({at(0), at(1), at(2)}, transfer, 1000).at(c));
    });
    EXPECT_TRUE(same(convert(frame, {.pixels = PixelFormat::rgb24, .sdr = true}).planes()[0], expected, 2));
  }
}

TEST(ToneMapping, GivesTheTagsOfSdrAndLeavesSdrAlone) {
  const FrameFormat sdr = converted(hdr_format(PixelFormat::p010, 64, 36, 1000), {.sdr = true});
  EXPECT_EQ(sdr, (FrameFormat{.width = 64,
                              .height = 36,
                              .matrix = ColourMatrix::bt709,
                              .primaries = ColourPrimaries::bt709,
                              .transfer = ColourTransfer::bt709}));
  const FrameFormat deep{PixelFormat::yuv420p10, 64, 36};
  EXPECT_EQ(converted(deep, {.sdr = true}), deep);
  FrameFormat odd = hdr_format(PixelFormat::yuv420p10, 8, 8, 1000);
  odd.primaries = static_cast<ColourPrimaries>(10);
  EXPECT_REFUSED(convert(noise_frame(odd, in_own_schedule()), {.sdr = true}), "primaries 10");
}

TEST(ToneMapping, TakesAnyLayout) {
  using enum PixelFormat;
  for (const PixelFormat pixels : {yuv420p10, yuv422p10, gray10}) {
    FrameFormat format = hdr_format(pixels, 36, 16, 203);
    format.range = ColourRange::limited;
    format.fields = pixels == yuv420p10 ? FieldOrder::top_first : FieldOrder::progressive;
    const Frame result = convert(lit_frame(format, in_own_schedule(), [](int, int) { return 50; }),
                                 {.pixels = yuv420p, .sdr = true});
    EXPECT_NEAR(mean(result.planes()[0])[0], 16 + 219 * std::pow(50.0 / 203, 1 / 2.4), 1) << name(pixels);
    EXPECT_EQ(mean(result.planes()[1])[0], 128);
  }
}

TEST(ToneMapping, MeasuresThePeakAndFollowsItWithoutFlicker) {
  const FrameFormat format = hdr_format(PixelFormat::yuv420p10, 64, 32, 0);
  // A wall at white, a lamp, and a dim rest.
  const auto scene = [&](double lamp, double rest) {
    return lit_frame(format, in_own_schedule(), [=](int x, int y) {
      return y >= 14 ? rest : x < 32 ? 203 : lamp;
    });
  };
  VideoPipeline pipeline({format}, {.output = {.sdr = true}});
  const auto wall_of = [&](const Frame& frame) { return bytes_of(pipeline.push({frame}).at(0).frame)[0]; };
  const auto wall_at = [](double peak) {
    const double white = reference::pq_signal(203);
    return 16 + 219 * reference::tone_map({white, white, white}, ColourTransfer::pq, peak)[0];
  };
  int wall = wall_of(scene(100, 10));
  EXPECT_EQ(wall, 235);
  for (int frame = 0; frame < 120; ++frame) {
    const int next = wall_of(scene(frame % 2 == 0 ? 1000 : 100, 10));
    EXPECT_THAT(wall - next, testing::AnyOf(0, 1, 2)) << "frame " << frame;
    wall = next;
  }
  EXPECT_NEAR(wall, wall_at(1000), 1.5);
  // A cut.
  EXPECT_NEAR(wall_of(scene(4000, 60)), wall_at(4000), 1.5);
}

}  // namespace
}  // namespace pixkiln::test
