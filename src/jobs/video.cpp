#include "pixkiln/video.hpp"

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <utility>

#include "base/file_names.hpp"
#include "base/layout.hpp"
#include "base/syntax.hpp"
#include "io/video_stream.hpp"
#include "jobs/own_threads.hpp"
#include "jobs/pipeline.hpp"
#include "jobs/tracker.hpp"
#include "ops/frames/frames.hpp"

namespace pixkiln {
namespace {

using jobs::Tracker;

// One being read, one on the device, one being written, and one to even out their pace.
constexpr std::size_t frames_in_flight = 4;

FrameFormat retagged(FrameFormat format, const VideoTags& tags) {
  if (tags.matrix != ColourMatrix::unspecified) format.matrix = tags.matrix;
  if (tags.range != ColourRange::unspecified) format.range = tags.range;
  format.siting = tags.siting.value_or(format.siting);
  format.fields = tags.fields.value_or(format.fields);
  format.aspect = tags.aspect.value_or(format.aspect);
  return format;
}

// A clip's frames, on their way to the device.
class FrameFeed {
 public:
  struct Staged {
    // Null after the last frame.
    FrameStaging* staging = nullptr;
    double time = 0;
    double duration = 0;

    [[nodiscard]] TimedFrame upload() const { return {staging->upload(), time, duration}; }
  };

  FrameFeed(io::ByteSource& source, const VideoOptions& options, Context context, const io::Notice& notice)
      : reader_(io::open_video(source, options, notice)), tags_(options.tags), context_(std::move(context)) {}

  [[nodiscard]] io::VideoReader& reader() const { return *reader_; }

  [[nodiscard]] VideoFormat format() const {
    VideoFormat format = reader_->header().format;
    format.frame = retagged(format.frame, tags_);
    format.quarter_turns = tags_.quarter_turns.value_or(format.quarter_turns);
    return format;
  }

  Staged next(Tracker& tracker) {
    const std::optional<io::FrameHeader> header =
        tracker.timed(Tracker::decode, [&] { return reader_->next(); });
    if (!header) return {};
    if (count_ == 0) tracker.await_driver(context_);
    const FrameFormat format = retagged(header->format, tags_);
    std::optional<FrameStaging>& staging = stagings_.at(count_++ % frames_in_flight);
    tracker.timed(Tracker::decode, [&] {
      if (!staging || staging->format() != format) staging.emplace(format, context_);
      reader_->read(staging->bytes());
    });
    return {&*staging, header->time, header->duration};
  }

 private:
  std::unique_ptr<io::VideoReader> reader_;
  VideoTags tags_;
  Context context_;
  std::array<std::optional<FrameStaging>, frames_in_flight> stagings_;
  std::size_t count_ = 0;
};

// The bars that all frames have, rounded down to what can be cropped.
Margins common_bars(FrameFeed& feed, const PictureOptions& picture, Tracker& tracker,
                    const std::function<void()>& count_frame) {
  VideoPipeline upright(feed.format(),
                        {.deinterlace = Deinterlace::off, .output = {.pixels = PixelFormat::gray}});
  const FrameLayout& layout = layout_of(feed.format().frame.pixels);
  const bool keeps_fields = picture.deinterlace == Deinterlace::off && is_interlaced(upright.output().frame);
  const int across = std::max(layout.across, 2);
  const int down = std::max(layout.down * (keeps_fields ? 2 : 1), 2);

  std::optional<Margins> common;
  while (common != Margins{}) {
    const FrameFeed::Staged staged = feed.next(tracker);
    if (staged.staging == nullptr) break;
    const std::optional<Margins> bars =
        tracker.timed(Tracker::device, [&] { return find_bars(upright.push(staged.upload()).at(0).frame); });
    count_frame();
    if (!bars) continue;
    const Margins most = common.value_or(*bars);
    common = Margins{round_down(std::min(most.top, bars->top), down),
                     round_down(std::min(most.bottom, bars->bottom), down),
                     round_down(std::min(most.left, bars->left), across),
                     round_down(std::min(most.right, bars->right), across)};
  }
  return common.value_or(Margins{});
}

void tell_assumptions(const VideoFormat& input, const VideoFormat& output, const PictureOptions& picture,
                      Tracker& tracker) {
  const FrameFormat& from = input.frame;
  const FrameFormat& to = output.frame;
  const bool uses_matrix =
      to.matrix != ColourMatrix::unspecified || layout_of(to.pixels).family == ColourFamily::rgb;
  if (layout_of(from.pixels).family == ColourFamily::yuv && from.matrix == ColourMatrix::unspecified &&
      uses_matrix) {
    tracker.notice(fmt::format(
        "the clip has no colour matrix tag, so {} is assumed, as is usual at {}x{}; "
        "{} overrides this",
        name(usual_matrix(from)), from.width, from.height, spell_option("in_matrix", "tags.matrix")));
  }
  if (picture.bob && picture.deinterlace == Deinterlace::automatic && !is_interlaced(from)) {
    tracker.notice(fmt::format("the clip is not flagged interlaced, so {} does nothing; give {} if it is",
                               spell_flag("bob", "picture.bob"), spell_option("field_order", "tags.fields")));
  }
}

// The frames that one input released. Most release one or two, and a detelecined still may release hundreds.
struct FrameBatch {
  VideoFormat format;
  std::vector<TimedFrame> frames;
  std::deque<std::vector<Download>> downloads{};
  std::size_t started = 0;

  void start_downloads() {
    for (; started < frames.size() && downloads.size() < 2; ++started) {
      const Frame frame = std::move(frames[started].frame);
      downloads.emplace_back(frame.planes().begin(), frame.planes().end());
    }
  }
};

void run_frames(FrameFeed& feed, VideoPipeline& pipeline, io::VideoWriter& writer, Tracker& tracker) {
  bool ended = false;
  // After the last frame comes an empty one, which flushes the pipeline.
  const auto read = [&]() -> std::optional<FrameFeed::Staged> {
    if (ended) return std::nullopt;
    const FrameFeed::Staged staged = feed.next(tracker);
    ended = staged.staging == nullptr;
    return staged;
  };
  const auto process = [&](FrameFeed::Staged staged) {
    return tracker.timed(Tracker::device, [&] {
      std::vector<TimedFrame> frames =
          staged.staging != nullptr ? pipeline.push(staged.upload()) : pipeline.flush();
      FrameBatch batch{pipeline.output(), std::move(frames)};
      batch.start_downloads();
      return batch;
    });
  };
  bool started = false;
  const double expected_seconds =
      static_cast<double>(feed.reader().header().expected_frames) / value_of(feed.format().rate);
  const auto write = [&](FrameBatch batch) {
    for (const TimedFrame& frame : batch.frames) {
      std::vector<PixelView> planes;
      tracker.timed(Tracker::device, [&] {
        batch.start_downloads();
        for (const Download& download : batch.downloads.front()) planes.push_back(download.pixels());
      });
      tracker.timed(Tracker::encode, [&] {
        if (!std::exchange(started, true)) writer.start(batch.format, feed.reader());
        writer.write(planes, frame.time, frame.duration);
      });
      batch.downloads.pop_front();
      tracker.count_item(std::llround(expected_seconds * value_of(batch.format.rate)));
    }
  };
  jobs::run_pipeline(frames_in_flight, read, tbb::filter_mode::serial_in_order, process, write);
  tracker.timed(Tracker::encode, [&] {
    if (!started) writer.start(pipeline.output(), feed.reader());
    writer.commit();
  });
}

}  // namespace

JobReport video(const std::filesystem::path& input, const std::filesystem::path& output,
                const VideoOptions& options, const Context& context, const JobControl& control) {
  check_replaceable(output);
  // Frames that were read to find bars count as progress too.
  std::int64_t surveyed = 0;
  JobControl counting = control;
  counting.progress = [&](std::int64_t done, std::int64_t total) {
    if (control.progress) control.progress(surveyed + done, total > 0 ? surveyed + total : 0);
  };
  Tracker tracker(counting);
  const bool in_place = input != "-" && output != "-" && FileIdentity(input) == FileIdentity(output);
  const io::Notice notice = [&](const std::string& message, io::Loss loss) {
    if (in_place && loss == io::Loss::some) refuse_loss_in_place(message);
    tracker.notice(message);
  };
  // In this order, since each uses the one before until it is destroyed.
  std::unique_ptr<io::ByteSource> source;
  std::optional<FrameFeed> feed;
  const std::unique_ptr<io::VideoWriter> writer = io::create_video(output, options, notice);
  source = io::open_bytes(input, options.auto_crop, control.cancelled);

  PictureOptions picture = options.picture;
  if (options.auto_crop) {
    FrameFeed survey(*source, options, context, [](const std::string&, io::Loss) {});
    survey.reader().drop_extras();
    picture.crop = common_bars(survey, picture, tracker, [&] {
      if (control.progress) control.progress(++surveyed, 2 * survey.reader().header().expected_frames);
    });
    const auto [top, bottom, left, right] = picture.crop;
    tracker.notice(picture.crop == Margins{}
                       ? "there are no black bars to crop"
                       : fmt::format("cropping black bars: {}:{}:{}:{}", top, bottom, left, right));
    source->seek(0);
  }
  tracker.timed(Tracker::decode, [&] { feed.emplace(*source, options, context, notice); });
  const VideoFormat format = feed->format();
  picture.output.pixels =
      writer->choose_format(VideoPipeline(format, picture).output().frame, picture.output.pixels);
  VideoPipeline pipeline(format, picture);
  tell_assumptions(format, pipeline.output(), picture, tracker);
  jobs::on_own_threads([&] { run_frames(*feed, pipeline, *writer, tracker); });
  if (picture.detelecine && value_of(pipeline.output().rate) / value_of(format.rate) == 1)
    tracker.notice("the clip does not open with a 3:2 pattern, so it keeps its frame rate");
  return tracker.report();
}

}  // namespace pixkiln
