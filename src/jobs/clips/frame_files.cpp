#include "pixkiln/frame_files.hpp"

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <utility>

#include "base/frame_layout.hpp"
#include "base/syntax.hpp"
#include "jobs/clips/open_clip.hpp"
#include "jobs/clips/settled_options.hpp"

namespace pixkiln {
namespace {

// Each name is that of an option, with whether it was given.
void refuse_options(std::string_view user, std::initializer_list<std::pair<std::string_view, bool>> options) {
  for (const auto& [name, given] : options) {
    if (given) throw ArgumentError(fmt::format("{} has no use for {}", user, spell_option(name)));
  }
}

void refuse_job_options(std::string_view user, const VideoOptions& options) {
  refuse_options(user, {{"audio", options.audio != VideoOptions{}.audio},
                        {"audio_tracks", !options.audio_tracks.empty()},
                        {"subtitle_tracks", !options.subtitle_tracks.empty()},
                        {"skip_existing", options.skip_existing}});
}

VideoOptions checked_for_reading(const VideoOptions& options) {
  constexpr std::string_view user = "a reader of frames";
  refuse_job_options(user, options);
  refuse_options(user, {{"codec", !options.codec.empty()},
                        {"codec_options", !options.codec_options.empty()},
                        {"web", options.web}});
  return options;
}

VideoOptions checked_for_writing(const VideoOptions& options) {
  constexpr std::string_view user = "a writer of frames";
  refuse_job_options(user, options);
  refuse_options(user, {{"raw", options.raw.has_value()},
                        {"start", options.start.has_value()},
                        {"end", options.end.has_value()},
                        {"allow_damage", options.allow_damage}});
  if (options.auto_crop)
    throw ArgumentError("a writer of frames cannot look ahead for bars; give the margins");
  return options;
}

io::Notice telling(jobs::Tracker& tracker) {
  return [&tracker](const std::string& message, io::Loss loss) {
    if (loss != io::Loss::unseen) tracker.notice(message);
  };
}

}  // namespace

struct FrameReader::State {
  State(const std::filesystem::path& path, const VideoOptions& options, const Context& context,
        JobControl caller)
      : control(std::move(caller)),
        tracker(control),
        clip(path, options, context, {.notice = telling(tracker), .cancelled = control.cancelled}, tracker) {
    clip.feed().reader().drop_extras();
    // The first frame settles the format.
    fill();
    if (ready.empty()) clip.check_cut();
  }

  void fill() {
    while (ready.empty() && !ended) {
      const jobs::FrameFeed::Staged staged = clip.feed().next(tracker);
      ended = staged.staging == nullptr;
      std::ranges::move(clip.steps().push(ended ? std::nullopt : std::optional(staged.upload())),
                        std::back_inserter(ready));
      if (ended) clip.steps().tell_findings();
    }
  }

  JobControl control;
  jobs::Tracker tracker;
  jobs::OpenClip clip;
  std::deque<jobs::RepeatedFrame> ready;
  /// How often the first of those has been given.
  std::int64_t repeats = 0;
  bool ended = false;
};

FrameReader::FrameReader(const std::filesystem::path& path, const VideoOptions& options,
                         const Context& context, const JobControl& control)
    : state_(std::make_unique<State>(path, jobs::settled(checked_for_reading(options)), context, control)) {}
FrameReader::FrameReader(FrameReader&&) noexcept = default;
FrameReader& FrameReader::operator=(FrameReader&&) noexcept = default;
FrameReader::~FrameReader() = default;

VideoFormat FrameReader::format() const {
  return state_->clip.steps().output();
}

Ratio FrameReader::time_base() const {
  return state_->clip.feed().reader().header().time_base;
}

std::optional<TimedFrame> FrameReader::next() {
  State& own = *state_;
  own.fill();
  if (own.ready.empty()) return std::nullopt;
  TimedFrame frame = own.ready.front().first;
  frame.time = own.ready.front().time_of(own.repeats);
  if (++own.repeats == own.ready.front().count) {
    own.ready.pop_front();
    own.repeats = 0;
  }
  return frame;
}

struct FrameWriter::State {
  State(const std::filesystem::path& path, const VideoFormat& format, const VideoOptions& options,
        JobControl caller)
      : control(std::move(caller)),
        tracker(control),
        tags(options.tags),
        rate(format.rate),
        writer(io::create_video(path, options, telling(tracker))),
        steps(jobs::retagged(format, tags), options, {std::nullopt, io::endless, options.rate}, writer.get(),
              tracker) {}

  void push(std::optional<TimedFrame> input) {
    if (!writer) throw ArgumentError("this writer of frames has been committed, or has failed");
    // After a failure the file would lack a frame, so it is given up.
    std::unique_ptr<io::VideoWriter> file = std::move(writer);
    const bool at_end = !input;
    const auto start = [&] {
      if (!std::exchange(started, true)) file->start(steps.output(), nullptr, {});
    };
    for (const jobs::RepeatedFrame& frame : steps.push(std::move(input))) {
      const std::vector<Image>& images = frame.first.frame.planes();
      const std::vector<Download> downloads(images.begin(), images.end());
      std::vector<PixelView> planes;
      std::ranges::transform(downloads, std::back_inserter(planes), &Download::pixels);
      start();
      for (std::int64_t repeat = 0; repeat < frame.count; ++repeat) {
        tracker.timed(jobs::Tracker::encode,
                      [&] { file->write(planes, frame.time_of(repeat), frame.first.duration); });
        tracker.count_item(0);
      }
    }
    if (!at_end) {
      writer = std::move(file);
      return;
    }
    start();
    file->commit();
    steps.tell_findings();
  }

  JobControl control;
  jobs::Tracker tracker;
  VideoTags tags;
  Ratio rate;
  std::unique_ptr<io::VideoWriter> writer;
  jobs::PictureSteps steps;
  bool started = false;
  std::optional<double> last_time;
  double next_time = 0;
};

FrameWriter::FrameWriter(const std::filesystem::path& path, const VideoFormat& format,
                         const VideoOptions& options, const JobControl& control)
    : state_(std::make_unique<State>(path, format, jobs::settled(checked_for_writing(options)), control)) {}
FrameWriter::FrameWriter(FrameWriter&&) noexcept = default;
FrameWriter& FrameWriter::operator=(FrameWriter&&) noexcept = default;
FrameWriter::~FrameWriter() = default;

void FrameWriter::write(TimedFrame frame) {
  State& own = *state_;
  if (!std::isfinite(frame.time + frame.duration) || frame.time < 0 || frame.duration < 0) {
    throw ArgumentError(
        fmt::format("a frame's time is {} s and its duration {} s, and both must be 0 or more", frame.time,
                    frame.duration));
  }
  if (own.last_time && frame.time <= *own.last_time) {
    throw ArgumentError(fmt::format("a frame's time is {} s, and must come after the last one's, {} s",
                                    frame.time, *own.last_time));
  }
  if (frame.duration == 0) frame.duration = 1 / value_of(own.rate);
  own.last_time = frame.time;
  own.next_time = frame.time + frame.duration;
  frame.frame = Frame(jobs::retagged(frame.frame.format(), own.tags), frame.frame.planes());
  own.push(std::move(frame));
}

void FrameWriter::write(Frame frame) {
  write({std::move(frame), state_->next_time});
}

void FrameWriter::commit() {
  state_->push(std::nullopt);
}

}  // namespace pixkiln
