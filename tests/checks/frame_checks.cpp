#include <cmath>

#include "tests/checks/families.hpp"
#include "tests/reference/frames.hpp"
#include "tests/reference/video_pictures.hpp"

namespace pixkiln::checks {
namespace {

/// `value(plane, x, y)` everywhere.
template <typename Value>
Frame frame_with(const FrameFormat& format, const Context& context, Value value) {
  std::vector<Image> planes;
  for (const Shape& shape : format.plane_shapes()) {
    const auto plane = static_cast<int>(planes.size());
    planes.push_back(upload(paint(shape, [&](int x, int y, int) { return value(plane, x, y); }), context));
  }
  return {format, planes};
}

void check_resize(const Context& context) {
  const HostImage pixels = noise({83, 21}, 1);
  // Each order of the two passes has a kernel.
  for (const auto& [width, height] : {std::pair{41, 10}, {19, 33}}) {
    require_same("resize", resize(upload(pixels.view(), context), {width, height}),
                 reference::resize(pixels.view(), width, height, Filter::lanczos));
  }
}

void check_nv12(const Context& context) {
  const FrameFormat format{PixelFormat::nv12, 96, 20};
  const HostImage bytes = noise({static_cast<int>(format.bytes()), 1}, 1);
  FrameStaging staging(format, context);
  std::ranges::copy(std::as_bytes(std::span(bytes.row(0), format.bytes())), staging.bytes().begin());
  const Frame scaled = convert(resize(staging.upload(), {48, 10}), PixelFormat::yuv420p);
  const auto expected = reference::resize_frame(bytes.row(0), format, 48, 10, Filter::lanczos);
  const std::uint8_t* next = expected.data();
  for (const Image& plane : scaled.planes()) {
    require_same("a scaled plane", plane, {plane.shape(), next, plane.shape().row_bytes()});
    next += plane.shape().row_bytes() * plane.height();
  }
}

void check_colours(const Context& context) {
  const Frame red =
      frame_with({.width = 37, .height = 5, .matrix = ColourMatrix::bt709}, context, [](int plane, int, int) {
        return std::array{63, 102, 240}.at(plane);
      });
  require_same("YUV to RGB", convert(red, PixelFormat::rgb24).planes()[0],
               paint({37, 5, 3}, [](int, int, int c) {
                 return std::array{255, 1, 0}.at(c);
               }));
}

void check_dither(const Context& context) {
  const Frame deep =
      frame_with({.pixels = PixelFormat::gray10, .width = 32, .height = 16, .range = ColourRange::limited},
                 context, [](int, int, int) { return 401; });
  const Frame dithered = convert(deep, {.pixels = PixelFormat::gray, .dither = true});
  require(mean(dithered.planes()[0]).at(0) == 100.25, "the mean of a dithered frame");
}

void check_bars(const Context& context) {
  const auto white = [&](int width) {
    return frame_with({PixelFormat::gray, width, 36}, context, [](int, int, int) { return 200; });
  };
  VideoPipeline pipeline({white(70).format()}, {});
  const Frame fitted = pipeline.push({white(42)}).at(0).frame;
  require_same("a frame between bars", fitted.planes()[0],
               paint({70, 36}, [](int x, int, int) { return x >= 14 && x < 56 ? 200 : 0; }));
  require(find_bars(fitted) == Margins{.left = 14, .right = 14}, "find_bars");
}

std::vector<TimedFrame> through_pipeline(const PictureOptions& options, const std::vector<Frame>& frames) {
  VideoPipeline pipeline({frames[0].format(), {30000, 1001}}, options);
  std::vector<TimedFrame> results;
  for (const Frame& frame : frames) {
    const double time = static_cast<double>(&frame - frames.data()) / 30;
    std::ranges::copy(pipeline.push({frame, time}), std::back_inserter(results));
  }
  std::ranges::copy(pipeline.flush(), std::back_inserter(results));
  return results;
}

void check_deinterlace(const Context& context) {
  const FrameFormat format{PixelFormat::gray, 37, 14, {}, FieldOrder::top_first};
  const std::array pictures{noise({37, 14}, 1), noise({37, 14}, 2), noise({37, 14}, 3)};
  std::vector<Frame> frames;
  frames.reserve(pictures.size());
  for (const HostImage& picture : pictures)
    frames.emplace_back(format, std::vector{upload(picture.view(), context)});
  const auto middle = [&](Deinterlace method) {
    return through_pipeline({.deinterlace = method}, frames).at(1).frame.planes()[0];
  };
  const reference::PlaneInTime planes{pictures[0].view(), pictures[1].view(), pictures[2].view()};
  require_same("yadif", middle(Deinterlace::yadif), reference::yadif(planes, {}));
  require_same("bwdif", middle(Deinterlace::bwdif), reference::bwdif(planes, {}, 8));
}

// Waves that move, with each field at its own moment.
Frame waves_at(int top_time, int bottom_time, const Context& context) {
  return frame_with({PixelFormat::gray, 37, 18, {}, FieldOrder::top_first}, context, [=](int, int x, int y) {
    return std::round(128 + 90 * std::sin(x / 5.0 + y / 9.0 + (y % 2 == 0 ? top_time : bottom_time)));
  });
}

void check_decomb(const Context& context) {
  for (const int lag : {0, 1}) {
    const std::vector frames{waves_at(0, lag, context), waves_at(2, 2 + lag, context),
                             waves_at(4, 4 + lag, context)};
    const Frame expected =
        lag == 0 ? frames[1] : through_pipeline({.deinterlace = Deinterlace::bwdif}, frames).at(1).frame;
    require_same("decomb", through_pipeline({}, frames).at(1).frame.planes()[0],
                 download(expected.planes()[0]));
  }
}

void check_detelecine(const Context& context) {
  std::vector<Frame> video;
  while (video.size() < 15) {
    const int start = static_cast<int>(video.size()) / 5 * 4;
    for (const auto& [top, bottom] : {std::pair{0, 0}, {1, 1}, {1, 2}, {2, 3}, {3, 3}})
      video.push_back(waves_at(start + top, start + bottom, context));
  }
  const std::vector<TimedFrame> film = through_pipeline({.detelecine = true}, video);
  require(film.size() == 12, "the number of film frames");
  for (int i = 0; i < 12; ++i)
    require_same("a film frame", film[i].frame.planes()[0], download(waves_at(i, i, context).planes()[0]));
}

void check_tone_map(const Context& context) {
  const FrameFormat format{.pixels = PixelFormat::yuv420p10,
                           .width = 37,
                           .height = 5,
                           .transfer = ColourTransfer::pq,
                           .peak_nits = 1000};
  const auto value = [](int plane, int x, int y) {
    return plane == 0 ? 64 + 20 * x + y : 470 + 4 * x + 9 * y * plane;
  };
  const Frame frame = frame_with(format, context, value);
  std::vector<HostImage> planes;
  for (const Image& plane : frame.planes()) planes.push_back(download(plane));
  const Frame mapped = convert(frame, {.sdr = true});
  const std::vector<HostImage> expected = reference::tone_map_420(planes, format, 8);
  for (int p = 0; p < 3; ++p) require_same("a tone-mapped plane", mapped.planes()[p], expected[p], 1);
}

// Waves with noise on them, which move.
void check_denoise(const Context& context) {
  const auto clean = [](int time, int x, int y) {
    return std::round(128 + 60 * std::sin((x + time) / 9.0 + y / 11.0));
  };
  std::vector<Frame> frames;
  for (int time = 0; time < 2; ++time) {
    const HostImage grain = noise({19, 17}, time + 1);
    frames.push_back(frame_with({PixelFormat::gray, 19, 17}, context, [&](int, int x, int y) {
      return clean(time, x, y) + std::floor(sample(grain.view(), x, y) / 8) - 16;
    }));
  }
  const Frame result = through_pipeline({.denoise = DenoiseStrength::medium}, frames).at(1).frame;
  require_same("a denoised frame", result.planes()[0],
               paint({19, 17}, [&](int x, int y, int) { return clean(1, x, y); }), 11);
}

}  // namespace

std::vector<Check> frame_checks() {
  return {{"resize", check_resize},     {"nv12", check_nv12},
          {"colours", check_colours},   {"dither", check_dither},
          {"bars", check_bars},         {"deinterlace", check_deinterlace},
          {"decomb", check_decomb},     {"detelecine", check_detelecine},
          {"tone-map", check_tone_map}, {"denoise-clip", check_denoise}};
}

}  // namespace pixkiln::checks
