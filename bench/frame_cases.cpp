#include <cstring>
#include <deque>

#include "bench/workloads.hpp"
#include "tests/reference/frames.hpp"

namespace pixkiln::bench {
namespace {

Frame scale_frame(const Frame& frame) {
  return convert(resize(frame, full_hd), PixelFormat::yuv420p);
}

// Filled with a frame whose scaling has been checked.
std::vector<FrameStaging> checked_stagings(const Context& context) {
  const HostImage bytes = reference::photo({uhd_frame.width, uhd_frame.height * 3 / 2}, 1);
  std::vector<FrameStaging> stagings;
  while (stagings.size() * uhd_frame.bytes() < rotated_bytes) {
    std::memcpy(stagings.emplace_back(uhd_frame, context).bytes().data(), bytes.row(0), uhd_frame.bytes());
  }
  const auto expected =
      reference::resize_frame(bytes.row(0), uhd_frame, full_hd.width, full_hd.height, full_hd.filter);
  const Frame scaled = scale_frame(stagings[0].upload());
  const std::uint8_t* next = expected.data();
  for (const Image& plane : scaled.planes()) {
    require_equal(plane, {plane.shape(), next, plane.shape().row_bytes()});
    next += bytes_of(plane.shape());
  }
  return stagings;
}

std::size_t scale_bytes() {
  return uhd_frame.bytes() + FrameFormat{PixelFormat::yuv420p, full_hd.width, full_hd.height}.bytes();
}

Workload scale_case(const Context& context) {
  std::vector<Frame> frames;
  for (FrameStaging& staging : checked_stagings(context)) frames.push_back(staging.upload());
  const auto start = [frames](std::size_t call) {
    const Frame scaled = scale_frame(frames[call % frames.size()]);
    for (const Image& plane : scaled.planes()) plane.evaluate();
  };
  return {start, scale_bytes()};
}

Workload scale_stream_case(const Context& context) {
  const auto start = [stagings = checked_stagings(context),
                      in_flight = std::deque<std::vector<Download>>()](std::size_t call) mutable {
    const Frame scaled = scale_frame(stagings[call % stagings.size()].upload());
    in_flight.emplace_back(scaled.planes().begin(), scaled.planes().end());
    if (in_flight.size() < 4) return;
    for (const Download& plane : in_flight.front()) std::ignore = plane.pixels();
    in_flight.pop_front();
  };
  return {start, scale_bytes()};
}

Workload bwdif_case(const Context& context) {
  constexpr FrameFormat format{PixelFormat::yuv420p, 1920, 1080, ChromaSiting::left, FieldOrder::top_first};
  std::array<std::vector<HostImage>, 3> pictures;
  std::vector<Frame> frames;
  for (std::size_t i = 0; i * format.bytes() < rotated_bytes; ++i) {
    std::vector<HostImage>& picture = pictures.at(i % 3);
    std::vector<Image> planes;
    for (const Shape& shape : format.plane_shapes()) {
      if (i < 3) picture.push_back(reference::photo(shape, 3 * i + planes.size()));
      planes.push_back(upload(picture[planes.size()].view(), context));
    }
    frames.emplace_back(format, planes);
  }
  const auto pipeline =
      std::make_shared<VideoPipeline>(VideoFormat{format}, PictureOptions{.deinterlace = Deinterlace::bwdif});
  std::vector<TimedFrame> second;
  for (int i = 0; i < 3; ++i) second = pipeline->push({frames[i]});
  for (int p = 0; p < 3; ++p) {
    require_equal(
        second.at(0).frame.planes()[p],
        reference::bwdif({pictures[0][p].view(), pictures[1][p].view(), pictures[2][p].view()}, {}, 8)
            .view());
  }
  const auto start = [frames, pipeline](std::size_t call) {
    for (const TimedFrame& ready : pipeline->push({frames[call % frames.size()]})) {
      for (const Image& plane : ready.frame.planes()) plane.evaluate();
    }
  };
  return {start, 2 * format.bytes()};
}

}  // namespace

std::vector<Case> frame_cases() {
  return {
      {"scale", "NV12 3840x2160 to I420 1920x1080, Lanczos", scale_case},
      {"scale-stream", "the same, from host memory and back", scale_stream_case},
      {"bwdif", "I420 1920x1080, at frame rate", bwdif_case},
  };
}

}  // namespace pixkiln::bench
