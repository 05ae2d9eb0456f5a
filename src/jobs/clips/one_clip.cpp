#include "jobs/clips/one_clip.hpp"

#include <cmath>
#include <deque>
#include <utility>

#include "base/file_names.hpp"
#include "base/frame_layout.hpp"
#include "jobs/clips/open_clip.hpp"
#include "jobs/own_threads.hpp"
#include "jobs/pipeline.hpp"

namespace pixkiln::jobs {
namespace {

// The frames that one input released. Most release one or two, and a detelecined still may release hundreds.
struct FrameBatch {
  std::vector<RepeatedFrame> frames;
  VideoFormat format;
  io::Cut cut;
  std::deque<std::vector<Download>> downloads{};
  std::size_t started = 0;

  void start_downloads() {
    for (; started < frames.size() && downloads.size() < 2; ++started) {
      const Frame frame = std::move(frames[started].first.frame);
      downloads.emplace_back(frame.planes().begin(), frame.planes().end());
    }
  }
};

void run_frames(OpenClip& clip, io::VideoWriter& writer, Tracker& tracker) {
  FrameFeed& feed = clip.feed();
  PictureSteps& steps = clip.steps();
  bool ended = false;
  // After the last frame comes an empty one, which flushes the steps.
  const auto read = [&]() -> std::optional<FrameFeed::Staged> {
    if (ended) return std::nullopt;
    const FrameFeed::Staged staged = feed.next(tracker);
    ended = staged.staging == nullptr;
    return staged;
  };
  const auto process = [&](FrameFeed::Staged staged) {
    return tracker.timed(Tracker::device, [&] {
      FrameBatch batch{steps.push(staged.staging != nullptr ? std::optional(staged.upload()) : std::nullopt),
                       steps.output(), steps.cut()};
      batch.start_downloads();
      return batch;
    });
  };
  bool started = false;
  const double expected_seconds = feed.expected_seconds();
  const auto write = [&](FrameBatch batch) {
    for (const RepeatedFrame& frame : batch.frames) {
      std::vector<PixelView> planes;
      tracker.timed(Tracker::device, [&] {
        batch.start_downloads();
        for (const Download& download : batch.downloads.front()) planes.push_back(download.pixels());
      });
      for (std::int64_t repeat = 0; repeat < frame.count; ++repeat) {
        tracker.timed(Tracker::encode, [&] {
          if (!std::exchange(started, true)) writer.start(batch.format, &feed.reader(), batch.cut);
          writer.write(planes, frame.time_of(repeat), frame.first.duration);
        });
        tracker.count_item(std::llround(expected_seconds * value_of(batch.format.rate)));
      }
      batch.downloads.pop_front();
    }
  };
  run_pipeline(frames_in_flight, read, tbb::filter_mode::serial_in_order, process, write);
  tracker.timed(Tracker::encode, [&] {
    if (!started) {
      clip.check_cut();
      writer.start(steps.output(), &feed.reader(), {});
    }
    writer.commit();
  });
}

}  // namespace

JobReport convert_clip(const std::filesystem::path& input, const std::filesystem::path& output,
                       const VideoOptions& options, const Context& context, const JobControl& control) {
  // Frames that were read to find bars count as progress too.
  std::int64_t surveyed = 0;
  JobControl counting = control;
  counting.progress = [&](std::int64_t done, std::int64_t total) {
    if (control.progress) control.progress(surveyed + done, total > 0 ? surveyed + total : 0);
  };
  const auto count_surveyed = [&](std::int64_t total) {
    if (control.progress) control.progress(++surveyed, 2 * total);
  };
  Tracker tracker(counting);
  const bool in_place = input != "-" && output != "-" && FileIdentity(input) == FileIdentity(output);
  const io::Notice notice = [&](const std::string& message, io::Loss loss) {
    if (in_place && loss != io::Loss::none) refuse_loss_in_place(message);
    if (loss != io::Loss::unseen) tracker.notice(message);
  };
  // In this order, since the writer uses the clip until it is destroyed.
  std::optional<OpenClip> clip;
  const std::unique_ptr<io::VideoWriter> writer = io::create_video(output, options, notice);
  clip.emplace(
      input, options, context,
      OpenClip::Use{writer.get(), io::is_container_name(output), notice, control.cancelled, count_surveyed},
      tracker);
  on_own_threads([&] { run_frames(*clip, *writer, tracker); });
  clip->steps().tell_findings();
  return tracker.report();
}

}  // namespace pixkiln::jobs
