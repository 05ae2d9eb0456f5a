#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <deque>

#include "base/layout.hpp"
#include "bench/workloads.hpp"
#include "pixkiln/error.hpp"
#include "tests/reference/frames.hpp"
#include "tests/reference/video_pictures.hpp"

namespace pixkiln::bench {
namespace {

using Planes = std::vector<HostImage>;

bool is_deep(const FrameFormat& format) {
  return format.plane_shapes().front().type == Sample::u16;
}

// Ten bits stay clear of their top, where the references would not clamp.
Planes photo_planes(const FrameFormat& format, std::size_t seed) {
  Planes planes;
  for (const Shape& shape : format.plane_shapes()) {
    const HostImage rows = reference::photo(with_size(shape, shape.width, 422), 3 * seed + planes.size());
    const HostImage coded = reference::paint(rows.shape(), [&](int x, int y, int c) {
      return reference::sample(rows.view(), x, y, c) / (is_deep(format) ? 80 : 1);
    });
    planes.push_back(repeated(coded.view(), shape.height));
  }
  return planes;
}

Frame upload_planes(const FrameFormat& format, const Planes& planes, const Context& context) {
  std::vector<Image> images;
  for (const HostImage& plane : planes) images.push_back(upload(plane.view(), context));
  return {format, images};
}

void start_planes(const Frame& frame) {
  for (const Image& plane : frame.planes()) plane.evaluate();
}

struct Scaling {
  FrameFormat from = uhd_frame;
  ResizeOptions to = full_hd;
  /// Cropped off each side first.
  int margin = 0;

  [[nodiscard]] Margins margins() const { return {margin, margin, margin, margin}; }
  [[nodiscard]] FrameConversion conversion() const {
    return {is_deep(from) ? from.pixels : PixelFormat::yuv420p, to};
  }
  [[nodiscard]] Frame operator()(const Frame& frame) const {
    return convert(crop(frame, margins()), conversion());
  }
  [[nodiscard]] std::size_t bytes() const {
    return cropped(from, margins()).bytes() + converted(from, conversion()).bytes();
  }

  // Of luma. A reduction goes down first, and an enlargement across.
  [[nodiscard]] double taps() const {
    const auto lanczos_taps = [](double inputs, int outputs) { return 6 * std::max(inputs / outputs, 1.0); };
    const double across = lanczos_taps(from.width, to.width) * to.width;
    const double down = lanczos_taps(from.height, to.height) * to.height;
    return to.height < from.height ? down * from.width + across * to.height
                                   : across * from.height + down * to.width;
  }

  // The reference is slow, so of a frame taller than the standard one it checks the top fifth.
  void check(const Planes& planes, const Frame& scaled) const {
    const int parts = from.height > uhd_frame.height ? 5 : 1;
    auto actual = scaled.planes().begin();
    for (const HostImage& plane : planes) {
      const bool chroma = &plane != planes.data();
      const int edge = chroma ? margin / 2 : margin;
      const Rect source{edge, edge, plane.shape().width - 2 * edge, plane.shape().height / parts - 2 * edge};
      const HostImage expected = reference::resize(reference::part_of(plane.view(), source), actual->width(),
                                                   actual->height() / parts, to.filter, chroma ? -0.25 : 0);
      const Shape checked{actual->width(), actual->height() / parts - (parts > 1 ? 8 : 0), 1, actual->type()};
      for (int c = 0; c < plane.shape().channels; ++c) {
        const auto channel = [&](int x, int y, int) { return reference::sample(expected.view(), x, y, c); };
        require_equal(crop(*actual++, {0, 0, checked.width, checked.height}),
                      reference::paint(checked, channel).view());
      }
    }
  }
};

Case scale_case(std::string case_name, const Scaling& scaling, Bound bound = {}) {
  const auto prepare = [scaling](const Context& context) {
    const Planes planes = photo_planes(scaling.from, 1);
    std::vector<Frame> frames;
    while (frames.size() < rotation_of(scaling.from.bytes()))
      frames.push_back(upload_planes(scaling.from, planes, context));
    scaling.check(planes, scaling(frames[0]));
    return Workload{[=](std::size_t call) { start_planes(scaling(frames[call % frames.size()])); },
                    scaling.bytes(), scaling.taps()};
  };
  return {std::move(case_name),
          fmt::format("{}{} {}x{} to {} {}x{}, Lanczos", scaling.margin > 0 ? "a crop of " : "",
                      name(scaling.from.pixels), scaling.from.width, scaling.from.height,
                      name(*scaling.conversion().pixels), scaling.to.width, scaling.to.height),
          prepare, std::move(bound)};
}

Workload scale_stream_case(const Context& context) {
  const Planes planes = photo_planes(uhd_frame, 1);
  std::vector<FrameStaging> stagings;
  while (stagings.size() < rotation_of(uhd_frame.bytes())) {
    std::byte* next = stagings.emplace_back(uhd_frame, context).bytes().data();
    for (const HostImage& plane : planes) {
      copy_rows(plane.view(), next, plane.shape().row_bytes());
      next += bytes_of(plane.shape());
    }
  }
  Scaling{}.check(planes, Scaling{}(stagings[0].upload()));
  const auto start = [stagings, in_flight = std::deque<std::vector<Download>>()](std::size_t call) mutable {
    const Frame scaled = Scaling{}(stagings[call % stagings.size()].upload());
    in_flight.emplace_back(scaled.planes().begin(), scaled.planes().end());
    if (in_flight.size() < 4) return;
    for (const Download& plane : in_flight.front()) std::ignore = plane.pixels();
    in_flight.pop_front();
  };
  return {start, Scaling{}.bytes()};
}

Workload bwdif_workload(const FrameFormat& format, const Context& context) {
  const std::array pictures{photo_planes(format, 0), photo_planes(format, 1), photo_planes(format, 2)};
  std::vector<Frame> frames;
  while (frames.size() < std::max(rotation_of(format.bytes()), pictures.size()))
    frames.push_back(upload_planes(format, pictures.at(frames.size() % 3), context));
  const auto pipeline =
      std::make_shared<VideoPipeline>(VideoFormat{format}, PictureOptions{.deinterlace = Deinterlace::bwdif});
  std::vector<TimedFrame> second;
  for (int i = 0; i < 3; ++i) second = pipeline->push({frames[i]});
  for (int p = 0; p < 3; ++p) {
    const reference::PlaneInTime plane{pictures[0][p].view(), pictures[1][p].view(), pictures[2][p].view()};
    require_equal(second.at(0).frame.planes()[p],
                  reference::bwdif(plane, {}, is_deep(format) ? 10 : 8).view());
  }
  const auto start = [frames, pipeline](std::size_t call) {
    for (const TimedFrame& ready : pipeline->push({frames[call % frames.size()]})) start_planes(ready.frame);
  };
  return {start, 2 * format.bytes()};
}

Case bwdif_case(std::string case_name, FrameFormat format, Bound bound = {}) {
  format.fields = FieldOrder::top_first;
  return {std::move(case_name),
          fmt::format("{} {}x{}, at frame rate", name(format.pixels), format.width, format.height),
          [format](const Context& context) { return bwdif_workload(format, context); }, std::move(bound)};
}

Workload tone_map_case(const Context& context) {
  const FrameFormat format{.pixels = PixelFormat::p010,
                           .width = 3840,
                           .height = 2160,
                           .transfer = ColourTransfer::pq,
                           .peak_nits = 1000};
  const FrameConversion to{.pixels = PixelFormat::yuv420p, .sdr = true};
  // The reference is slow, so it checks a few rows, which then repeat.
  constexpr int rows = 24;
  Planes few;
  for (const Shape& shape : FrameFormat{PixelFormat::yuv420p10, format.width, rows}.plane_shapes()) {
    const HostImage photo = reference::photo(shape, few.size());
    few.push_back(reference::paint(shape, [&](int x, int y, int) {
      const double share = reference::sample(photo.view(), x, y) / 65535;
      return std::round(few.empty() ? 64 + 700 * share : 432 + 160 * share);
    }));
  }
  Planes planes;
  for (const Shape& shape : format.plane_shapes()) {
    const std::size_t first = planes.size();
    const HostImage packed = reference::paint(
        with_size(shape, shape.width, few[first].shape().height),
        [&](int x, int y, int c) { return 64 * reference::sample(few[first + c].view(), x, y); });
    planes.push_back(repeated(packed.view(), shape.height));
  }
  std::vector<Frame> frames;
  while (frames.size() < rotation_of(format.bytes()))
    frames.push_back(upload_planes(format, planes, context));
  const Frame mapped = convert(frames[0], to);
  const Planes expected = reference::tone_map_420(few, format, 8);
  for (std::size_t p = 0; p < expected.size(); ++p) {
    const Rect above_the_joint{0, 0, expected[p].shape().width, expected[p].shape().height - 2};
    require_equal(crop(mapped.planes()[p], above_the_joint),
                  reference::part_of(expected[p].view(), above_the_joint), 1);
  }
  return {[=](std::size_t call) { start_planes(convert(frames[call % frames.size()], to)); },
          format.bytes() + mapped.format().bytes()};
}

// A view that swings across a picture, with new noise in each frame.
Workload denoise_case(const Context& context) {
  const FrameFormat format{PixelFormat::yuv420p, 1920, 1080};
  const std::size_t count = rotation_of(format.bytes());
  constexpr int swing = 40;
  const auto shift_of = [&](std::size_t frame) {
    return 2 * static_cast<int>(std::lround(
                   swing / 4.0 *
                   (1 + std::sin(6.283 * static_cast<double>(frame) / static_cast<double>(count)))));
  };
  const HostImage scene = reference::paint({format.width + swing, 216}, [](int x, int y, int) {
    return std::round(128 + 50 * std::sin(x / 9.0 + std::sin(y / 5.73)) +
                      30 * std::sin(x / 41.0 + y / 34.38));
  });
  const Image clean = upload(repeated(scene.view(), format.height).view(), context);
  const Image grain =
      upload(reference::noise(
                 {format.width + 7 * static_cast<int>(count), format.height + 3 * static_cast<int>(count)}, 1)
                 .view(),
             context);
  const auto part = [&](std::size_t frame, const Shape& shape, int scale) {
    return crop(clean, {shift_of(frame) / scale, 0, shape.width, shape.height});
  };
  std::vector<Frame> frames;
  for (std::size_t n = 0; n < count; ++n) {
    std::vector<Image> planes;
    for (const Shape& shape : format.plane_shapes()) {
      const Image own_grain =
          crop(grain, {7 * static_cast<int>(n), 3 * static_cast<int>(n), shape.width, shape.height});
      planes.push_back(part(n, shape, planes.empty() ? 1 : 2) - 13 + own_grain / 10);
      planes.back().evaluate();
    }
    frames.emplace_back(format, planes);
  }
  const auto pipeline = std::make_shared<VideoPipeline>(
      VideoFormat{format},
      PictureOptions{.deinterlace = Deinterlace::off, .denoise = DenoiseStrength::medium});
  std::vector<TimedFrame> third;
  for (std::size_t n = 0; n < 4; ++n) third = pipeline->push({frames[n]});
  const auto error_of = [&](const Frame& frame) {
    const auto floats = [](const Image& image) { return convert(image, {Sample::f32}); };
    return mean(abs(floats(frame.planes()[0]) - floats(part(2, format.plane_shapes()[0], 1)))).at(0);
  };
  if (!(error_of(third.at(0).frame) < error_of(frames[2]) / 2))
    throw Error("denoise left more than half of the noise");
  const auto start = [frames, pipeline](std::size_t call) {
    for (const TimedFrame& ready : pipeline->push({frames[call % frames.size()]})) start_planes(ready.frame);
  };
  return {start, 2 * format.bytes()};
}

}  // namespace

std::vector<Case> frame_cases() {
  using enum PixelFormat;
  const auto sized = [](int width, int height) { return ResizeOptions{width, height, full_hd.filter}; };
  const Bound like_scale = no_cliff_from("scale");
  return {
      scale_case("scale", {}),
      scale_case("scale-odd", {{nv12, 3838, 2158}, sized(1918, 1078)}, like_scale),
      scale_case("scale-view", {.margin = 6}, like_scale),
      scale_case("scale-10bit", {{yuv420p10, 3840, 2160}}, like_scale),
      scale_case("scale-1440", {.to = sized(2560, 1440)}, like_scale),
      scale_case("scale-768", {.to = sized(1366, 768)}, like_scale),
      scale_case("scale-360", {.to = sized(640, 360)}, like_scale),
      scale_case("scale-up", {{nv12, 1920, 1080}, sized(3840, 2160)}, like_scale),
      scale_case("scale-x10", {{nv12, 7680, 10800}, sized(3840, 5400)}, tenfold_of("scale")),
      scale_case("scale-256", {{nv12, 256, 256}, sized(128, 128)}, call_alone()),
      {"scale-stream", "as scale, from host memory and back", scale_stream_case},
      bwdif_case("bwdif", {yuv420p, 1920, 1080}),
      bwdif_case("bwdif-odd", {yuv420p, 1917, 1080}, no_cliff_from("bwdif")),
      bwdif_case("bwdif-10bit", {yuv420p10, 1920, 1080}, no_cliff_from("bwdif")),
      bwdif_case("bwdif-256", {yuv420p, 256, 256}, call_alone()),
      {"tone-map", "p010 3840x2160 in PQ to yuv420p in BT.709", tone_map_case},
      {"denoise", "yuv420p 1920x1080, medium, with motion and noise measured", denoise_case},
  };
}

}  // namespace pixkiln::bench
