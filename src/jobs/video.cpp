#include <fmt/core.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include <numeric>

#include "io/video_stream.hpp"
#include "jobs/tracker.hpp"
#include "ops/resample/scaler.hpp"
#include "pixkiln/video.hpp"

namespace pixkiln {
namespace {

using jobs::Tracker;

// One being read, one on the device, one being written, and one to even out their pace.
constexpr std::size_t frames_in_flight = 4;

// The shape of a pixel that keeps the displayed shape of the picture.
Ratio scaled_aspect(Ratio aspect, const FrameFormat& from, const FrameFormat& to) {
  if (aspect == Ratio{}) return aspect;
  std::int64_t wide = std::int64_t{aspect.numerator} * from.width;
  std::int64_t high = std::int64_t{aspect.denominator} * from.height;
  const auto reduce = [&] {
    const std::int64_t common = std::gcd(wide, high);
    wide /= common;
    high /= common;
    for (; std::max(wide, high) > std::numeric_limits<int>::max(); high = (high + 1) / 2)
      wide = (wide + 1) / 2;
  };
  reduce();
  wide *= to.height;
  high *= to.width;
  reduce();
  return {static_cast<int>(wide), static_cast<int>(high)};
}

io::VideoHeader output_header(io::VideoHeader header, const VideoOptions& options) {
  const FrameFormat kept = cropped(header.format, options.crop);
  const ResizeOptions size = resample::complete(options.size, kept.width, kept.height, 2);
  header.format = {options.format, size.width, size.height, kept.siting, kept.fields};
  header.aspect = scaled_aspect(header.aspect, kept, header.format);
  return header;
}

}  // namespace

JobReport video(const std::filesystem::path& input, const std::filesystem::path& output,
                const VideoOptions& options, const Context& context, const JobControl& control) {
  if (options.raw && (options.raw->rate.numerator < 1 || options.raw->rate.denominator < 1)) {
    throw ArgumentError("video: the frame rate must be above 0");
  }
  io::VideoWriter::is_y4m(output, options.format);
  Tracker tracker(control);
  io::VideoReader reader =
      tracker.timed(Tracker::decode, [&] { return io::VideoReader(input, options.raw); });
  const io::VideoHeader header = output_header(reader.header(), options);
  std::vector<FrameStaging> stagings;
  for (std::size_t i = 0; i < frames_in_flight; ++i) stagings.emplace_back(reader.header().format, context);
  io::VideoWriter writer(output, header);

  std::size_t frames_read = 0;
  const auto read = [&](tbb::flow_control& flow) {
    FrameStaging* staging = &stagings[frames_read++ % frames_in_flight];
    tracker.timed(Tracker::decode, [&] { reader.next() ? reader.read(staging->bytes()) : flow.stop(); });
    return staging;
  };
  const auto process = [&](FrameStaging* staging) {
    return tracker.timed(Tracker::device, [&] {
      const Frame frame =
          convert(resize(crop(staging->upload(), options.crop), options.size), options.format);
      return std::vector<Download>(frame.planes().begin(), frame.planes().end());
    });
  };
  const auto write = [&](const std::vector<Download>& downloads) {
    std::vector<PixelView> planes;
    tracker.timed(Tracker::device, [&] {
      for (const Download& download : downloads) planes.push_back(download.pixels());
    });
    tracker.timed(Tracker::encode, [&] { writer.write(planes); });
    tracker.count_item(reader.expected_frames());
  };
  constexpr auto in_order = tbb::filter_mode::serial_in_order;
  tbb::parallel_pipeline(frames_in_flight,
                         tbb::make_filter<void, FrameStaging*>(in_order, read) &
                             tbb::make_filter<FrameStaging*, std::vector<Download>>(in_order, process) &
                             tbb::make_filter<std::vector<Download>, void>(in_order, write));
  tracker.timed(Tracker::encode, [&] { writer.commit(); });
  return tracker.report();
}

}  // namespace pixkiln
