#include <cmath>

#include "tests/frame_test.hpp"
#include "tests/reference/frames.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Pipeline);

std::vector<TimedFrame> run_pipeline(VideoPipeline& pipeline, const std::vector<Frame>& frames) {
  std::vector<TimedFrame> results;
  for (std::size_t i = 0; i < frames.size(); ++i)
    std::ranges::copy(pipeline.push({frames[i], static_cast<double>(i) / 30}), std::back_inserter(results));
  std::ranges::copy(pipeline.flush(), std::back_inserter(results));
  return results;
}

std::vector<TimedFrame> run_pipeline(const PictureOptions& options, const std::vector<Frame>& frames) {
  VideoPipeline pipeline({frames.front().format(), {30, 1}}, options);
  return run_pipeline(pipeline, frames);
}

void expect_reference_fields(const std::vector<Frame>& frames, Deinterlace method, int depth) {
  const std::vector<TimedFrame> results = run_pipeline({.deinterlace = method, .bob = true}, frames);
  ASSERT_EQ(results.size(), 2 * frames.size());
  const FrameFormat& format = frames[0].format();
  for (std::size_t i = 0; i < results.size(); ++i) {
    EXPECT_NEAR(results[i].time, static_cast<double>(i) / 60, 1e-9);
    const reference::FieldChoice field{(i % 2 == 0) == (format.fields == FieldOrder::top_first), i % 2 == 0,
                                       i == 0 || i + 1 == results.size()};
    for (std::size_t p = 0; p < frames[0].planes().size(); ++p) {
      const auto plane = [&](std::size_t n) {
        return Download(frames[std::min(n, frames.size() - 1)].planes()[p]);
      };
      const std::array near{plane(std::max<std::size_t>(i / 2, 1) - 1), plane(i / 2), plane(i / 2 + 1)};
      const reference::PlaneInTime planes{near[0].pixels(), near[1].pixels(), near[2].pixels()};
      ASSERT_TRUE(same(results[i].frame.planes()[p], method == Deinterlace::yadif
                                                         ? reference::yadif(planes, field)
                                                         : reference::bwdif(planes, field, depth)))
          << "field " << i << ", plane " << p << " of " << format.width << 'x' << format.height;
    }
  }
}

TEST_P(Pipeline, DeinterlacersEqualTheReferenceAtAnySize) {
  for (int round = 0; round < 48 && !HasFailure(); ++round) {
    const bool deep = round % 4 == 3;
    const FrameFormat format{deep ? PixelFormat::yuv422p10 : PixelFormat::yuv420p,
                             round % 5 == 0 && !deep ? 16 * pick(1, 6) : 2 * pick(0, 45) + 1,
                             pick(1, 40),
                             {},
                             pick(0, 1) == 0 ? FieldOrder::top_first : FieldOrder::bottom_first};
    // Few levels make the ties and the still samples that noise lacks.
    const int highest = round % 3 == 0 ? 2 : deep ? 1023 : 255;
    std::vector<Frame> frames;
    while (frames.size() < 3)
      frames.push_back(painted_frame(format, context(), [&](int, int, int) { return pick(0, highest); }));
    expect_reference_fields(frames, round / 4 % 2 == 0 ? Deinterlace::yadif : Deinterlace::bwdif,
                            deep ? 10 : 8);
  }
}

// A textured disc that moves over a still ground, with each field at its own moment. The ground
// changes every 40 frames.
Frame scene_at(double top_time, double bottom_time, const Context& context, FieldOrder flag = {}) {
  return painted_frame({PixelFormat::yuv420p, 85, 50, {}, flag}, context, [=](int plane, int x, int y) {
    const double time = y % 2 == 0 ? top_time : bottom_time;
    const int scale = plane == 0 ? 1 : 2;
    const double across = scale * x - 42 - 25 * std::sin(time / 5);
    const double down = scale * y - 25 - 10 * std::cos(time / 5);
    return std::hypot(across, down) < 13 ? 190 + 30 * std::sin(across / 3)
                                         : 60 + 20 * std::sin(x / 7.0 + y / 5.0 + 2 * std::floor(time / 40));
  });
}

TEST_P(Pipeline, DecombFiltersCombedFramesOnly) {
  std::vector<Frame> frames;
  frames.reserve(12);
  for (int i = 0; i < 12; ++i)
    frames.push_back(scene_at(2 * i, 2 * i + (i / 4 == 1 ? 1 : 0), context(), FieldOrder::top_first));
  const std::vector<TimedFrame> results = run_pipeline({}, frames);
  const std::vector<TimedFrame> filtered = run_pipeline({.deinterlace = Deinterlace::bwdif}, frames);
  ASSERT_EQ(results.size(), frames.size());
  for (int i = 0; i < 12; ++i) {
    EXPECT_TRUE(bytes_of(results[i].frame) == bytes_of(i / 4 == 1 ? filtered[i].frame : frames[i]))
        << "frame " << i;
    EXPECT_EQ(results[i].frame.format().fields, FieldOrder::progressive);
  }
}

TEST_P(Pipeline, DetelecineGivesBackEveryWholeFilmFrameAcrossEdits) {
  for (int round = 0; round < 12 && !HasFailure(); ++round) {
    std::vector<Frame> video;
    std::vector<int> whole;
    for (int scene = 0; scene < 3; ++scene) {
      std::map<int, int> fields_seen;
      const int start = 50 * scene + pick(0, 4);
      for (int n = start, end = start + pick(11, 18); n < end; ++n) {
        const int first = n / 5 * 4 + std::array{0, 1, 1, 2, 3}.at(n % 5);
        const int second = n / 5 * 4 + std::array{0, 1, 2, 3, 3}.at(n % 5);
        video.push_back(round % 2 == 0 ? scene_at(first, second, context())
                                       : scene_at(second, first, context()));
        fields_seen[first] |= 1;
        fields_seen[second] |= 2;
      }
      for (const auto& [number, seen] : fields_seen) {
        if (seen == 3) whole.push_back(number);
      }
    }
    VideoPipeline pipeline({video[0].format(), {30000, 1001}}, {.detelecine = true});
    const std::vector<TimedFrame> film = run_pipeline(pipeline, video);
    EXPECT_EQ(pipeline.output().rate, (Ratio{24000, 1001}));
    ASSERT_EQ(film.size(), whole.size()) << "round " << round;
    for (std::size_t i = 0; i < film.size(); ++i) {
      EXPECT_TRUE(bytes_of(film[i].frame) == bytes_of(scene_at(whole[i], whole[i], context())))
          << "frame " << i;
      EXPECT_TRUE(i == 0 || film[i].time > film[i - 1].time);
    }
  }
}

TEST_P(Pipeline, DetelecineDropsNothingWithoutThePattern) {
  for (const auto& [step, lag] : {std::pair{1.0, 0.0}, {2.0, 1.0}, {0.0, 0.0}, {0.02, 0.0}}) {
    std::vector<Frame> video;
    video.reserve(30);
    for (int i = 0; i < 30; ++i) video.push_back(scene_at(step * i, step * i + lag, context()));
    const std::vector<TimedFrame> results = run_pipeline({.detelecine = true}, video);
    ASSERT_EQ(results.size(), video.size()) << "step " << step;
    for (std::size_t i = 0; i < video.size(); ++i)
      EXPECT_TRUE(bytes_of(results[i].frame) == bytes_of(video[i]));
  }
}

TEST_P(Pipeline, AFrameOfAnotherShapeIsFittedBetweenBars) {
  const auto flat = [](int width, int height) {
    return painted_frame({PixelFormat::yuv420p, width, height}, context(), [](int, int, int) { return 200; });
  };
  const std::vector<TimedFrame> results = run_pipeline({}, {flat(64, 36), flat(128, 72), flat(72, 72)});
  EXPECT_EQ(bytes_of(results.at(1).frame), bytes_of(flat(64, 36)));
  EXPECT_TRUE(same(results.at(2).frame.planes()[0],
                   reference::paint({64, 36}, [](int x, int, int) { return x >= 14 && x < 50 ? 200 : 16; })));
  EXPECT_TRUE(same(results.at(2).frame.planes()[1],
                   reference::paint({32, 18}, [](int x, int, int) { return x >= 7 && x < 25 ? 200 : 128; })));
}

TEST(PipelineFields, DecombSeesCombingInChromaAlone) {
  std::vector<Frame> frames;
  frames.reserve(3);
  for (int i = 0; i < 3; ++i) {
    const Frame scene = scene_at(4 * i, 4 * i + 2, in_own_schedule());
    const Frame grey =
        painted_frame({PixelFormat::gray, 85, 50}, in_own_schedule(), [](int, int, int) { return 128; });
    frames.emplace_back(FrameFormat{PixelFormat::yuv444p, 85, 50, {}, FieldOrder::top_first},
                        std::vector{grey.planes()[0], grey.planes()[0], scene.planes()[0]});
  }
  EXPECT_EQ(bytes_of(run_pipeline({}, frames).at(1).frame),
            bytes_of(run_pipeline({.deinterlace = Deinterlace::bwdif}, frames).at(1).frame));
}

TEST(PipelineFields, AutomaticTellsStretchesApartWhateverTheFlagsSay) {
  const Context& context = in_own_schedule();
  std::vector<Frame> video;
  video.reserve(20);
  for (int n = 0; n < 20; ++n) {
    video.push_back(scene_at(
        n / 5 * 4 + std::array{0, 1, 1, 2, 3}.at(n % 5),             // NOLINT(bugprone-integer-division)
        n / 5 * 4 + std::array{0, 1, 2, 3, 3}.at(n % 5), context));  // NOLINT(bugprone-integer-division)
  }
  for (int n = 0; n < 16; ++n)
    video.push_back(scene_at(41 + 2 * n, 40 + 2 * n, context, FieldOrder::top_first));
  for (int n = 80; n < 98; ++n) video.push_back(scene_at(n, n, context, FieldOrder::top_first));
  for (int n = 0; n < 14; ++n) video.push_back(scene_at(120 + 2 * n, 121 + 2 * n, context));
  VideoPipeline pipeline({video[0].format(), {30, 1}}, {.automatic = true});
  const std::vector<TimedFrame> results = run_pipeline(pipeline, video);
  ASSERT_EQ(results.size(), 64);
  EXPECT_EQ(pipeline.output().rate, (Ratio{24, 1}));
  EXPECT_THAT(pipeline.summary(),
              testing::MatchesRegex(
                  "found 16 film frames .* 1[45] interlaced frames .top field first.* 1[67] "
                  "interlaced frames .bottom field first.* 1[678] progressive frames .*; nothing cropped"));
  for (int n = 0; n < 16; ++n)
    EXPECT_TRUE(bytes_of(results[n].frame) == bytes_of(scene_at(n, n, context))) << n;
  for (int n = 33; n < 49; ++n) EXPECT_TRUE(bytes_of(results[n].frame) == bytes_of(video[n + 4])) << n;
  std::vector<Frame> flagged;
  for (int n = 3; n < 6; ++n)
    flagged.push_back(scene_at(41 + 2 * n, 40 + 2 * n, context, FieldOrder::bottom_first));
  EXPECT_TRUE(bytes_of(results[20].frame) == bytes_of(run_pipeline({}, flagged).at(1).frame));
}

TEST(PipelineFields, AutomaticBobsOnlyWhatIsInterlaced) {
  for (const int lag : {0, 1}) {
    std::vector<Frame> video;
    video.reserve(16);
    for (int n = 0; n < 16; ++n) video.push_back(scene_at(2 * n, 2 * n + lag, in_own_schedule()));
    VideoPipeline pipeline({video[0].format(), {30, 1}}, {.bob = true, .automatic = true});
    EXPECT_EQ(run_pipeline(pipeline, video).size(), 16 << lag);
    EXPECT_EQ(pipeline.output().rate, (Ratio{30 << lag, 1}));
  }
}

TEST(PipelineFields, CombingWithoutAFlagGetsOneNotice) {
  for (const int lag : {0, 1}) {
    std::vector<Frame> video;
    video.reserve(12);
    for (int n = 0; n < 12; ++n) video.push_back(scene_at(2 * n, 2 * n + lag, in_own_schedule()));
    VideoPipeline pipeline({video[0].format()}, {});
    EXPECT_TRUE(bytes_of(run_pipeline(pipeline, video).at(5).frame) == bytes_of(video[5]));
    EXPECT_EQ(pipeline.take_notices().size(), lag);
    EXPECT_THAT(pipeline.take_notices(), testing::IsEmpty());
  }
}

TEST(PipelineFields, SoftTelecineIsSpacedEvenly) {
  constexpr double field = 1001.0 / 60000;
  for (const Ratio rate : {Ratio{30000, 1001}, Ratio{24000, 1001}, Ratio{60000, 1001}}) {
    for (const int phase : {0, 1}) {
      VideoPipeline pipeline({{PixelFormat::yuv420p, 85, 50}, rate}, {.detelecine = true});
      std::vector<TimedFrame> film;
      for (int n = 0, fields = 0; n < 9; ++n) {
        const bool repeats = n % 2 == phase;
        const TimedFrame frame{scene_at(n, n, in_own_schedule()), fields * field, 0, repeats};
        std::ranges::copy(pipeline.push(frame), std::back_inserter(film));
        fields += repeats ? 3 : 2;
      }
      std::ranges::copy(pipeline.flush(), std::back_inserter(film));
      ASSERT_EQ(film.size(), 9);
      for (int n = 0; n < 9; ++n) EXPECT_NEAR(film[n].time, n * 2.5 * field, 1e-9);
      EXPECT_EQ(pipeline.output().rate, (Ratio{24000, 1001}));
    }
  }
}

TEST(PipelineFormat, FitsAndSquaresThePicture) {
  const auto shape = [](const FrameFormat& format, const PictureOptions& options) {
    const FrameFormat result = VideoPipeline({format}, options).output().frame;
    return std::array{result.width, result.height, result.aspect.numerator, result.aspect.denominator};
  };
  const FrameFormat wide{.width = 720, .height = 480, .aspect = {32, 27}};
  const FrameFormat upright{.width = 1080, .height = 1920, .aspect = {1, 1}};
  EXPECT_EQ(shape(wide, {.square_pixels = true}), (std::array{854, 480, 1, 1}));
  EXPECT_EQ(shape(wide, {.output = {.size = {.width = 1280}}, .square_pixels = true}),
            (std::array{1280, 720, 1, 1}));
  EXPECT_EQ(shape(wide, {.fit_width = 640, .fit_height = 640, .square_pixels = true}),
            (std::array{640, 360, 1, 1}));
  EXPECT_EQ(shape(wide, {.fit_width = 360, .fit_height = 640}), (std::array{360, 240, 32, 27}));
  EXPECT_EQ(shape(wide, {.fit_width = 1920, .fit_height = 1080}), (std::array{720, 480, 32, 27}));
  EXPECT_EQ(shape(upright, {.fit_width = 1280, .fit_height = 721}), (std::array{406, 720, 1, 1}));
  EXPECT_EQ(shape(upright, {.fit_width = 1, .fit_height = 1}), (std::array{1, 1, 1, 1}));
  EXPECT_REFUSED(shape(wide, {.output = {.size = {.width = 64}}, .fit_width = 64}),
                 "chooses the size itself");
}

TEST(PipelineFormat, FollowsTheOptions) {
  const VideoFormat input{
      {.width = 720, .height = 480, .fields = FieldOrder::top_first, .aspect = {32, 27}}, {25, 1}, 1};
  const VideoFormat output = VideoPipeline(input, {.bob = true, .crop = {.left = 60, .right = 60}}).output();
  EXPECT_EQ(output.frame,
            (FrameFormat{.width = 360, .height = 720, .matrix = ColourMatrix::bt601, .aspect = {27, 32}}));
  EXPECT_EQ(output.rate, (Ratio{50, 1}));
  EXPECT_REFUSED(VideoPipeline(input, {.deinterlace = Deinterlace::off, .bob = true}),
                 "needs a deinterlacer");
}

}  // namespace
}  // namespace pixkiln::test
