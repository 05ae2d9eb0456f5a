#include "jobs/clips/frame_feed.hpp"

#include "base/frame_layout.hpp"

namespace pixkiln::jobs {
namespace {

// Three turns of the 3:2 pattern, so that the frames at a cut come out as they would without it.
constexpr double context_seconds = 0.5;

io::Reading reading_for(const VideoOptions& options, bool tracks) {
  return {std::max(options.start.value_or(0) - context_seconds, 0.0), options.end.value_or(io::endless),
          tracks};
}

}  // namespace

FrameFormat retagged(FrameFormat format, const VideoTags& tags) {
  if (tags.matrix != ColourMatrix::unspecified) format.matrix = tags.matrix;
  if (tags.range != ColourRange::unspecified) format.range = tags.range;
  if (tags.primaries != ColourPrimaries::unspecified) format.primaries = tags.primaries;
  if (tags.transfer != ColourTransfer::unspecified) format.transfer = tags.transfer;
  format.peak_nits = tags.peak_nits.value_or(format.peak_nits);
  format.siting = tags.siting.value_or(format.siting);
  format.fields = tags.fields.value_or(format.fields);
  format.aspect = tags.aspect.value_or(format.aspect);
  return format;
}

VideoFormat retagged(VideoFormat format, const VideoTags& tags) {
  format.frame = retagged(format.frame, tags);
  format.quarter_turns = tags.quarter_turns.value_or(format.quarter_turns);
  return format;
}

FrameFeed::FrameFeed(io::ByteSource& source, const VideoOptions& options, bool tracks, Context context,
                     const io::Notice& notice)
    : reader_(io::open_video(source, options, notice, reading_for(options, tracks))),
      tags_(options.tags),
      context_(std::move(context)),
      end_(reader_->header().start_time + options.end.value_or(io::endless)) {
  if (options.start.value_or(0) > 0) start_ = reader_->header().start_time + options.start.value_or(0);
}

VideoFormat FrameFeed::format() const {
  return retagged(reader_->header().format, tags_);
}

double FrameFeed::expected_seconds() const {
  const io::VideoHeader& header = reader_->header();
  const double length = static_cast<double>(header.expected_frames) / value_of(header.format.rate);
  return std::max(std::min(header.start_time + length, end_) - start_.value_or(header.start_time), 0.0);
}

FrameFeed::Staged FrameFeed::next(Tracker& tracker) {
  if (ended_) return {};
  const std::optional<io::FrameHeader> header =
      tracker.timed(Tracker::decode, [&] { return reader_->next(); });
  ended_ = !header || header->time > end_ + context_seconds;
  if (!header) return {};
  if (count_ == 0) tracker.await_driver(context_);
  const FrameFormat format = retagged(header->format, tags_);
  std::optional<FrameStaging>& staging = stagings_.at(count_++ % frames_in_flight);
  tracker.timed(Tracker::decode, [&] {
    if (!staging || staging->format() != format) staging.emplace(format, context_);
    reader_->read(staging->bytes());
  });
  return {&*staging, header->time, header->duration, header->repeats_field};
}

}  // namespace pixkiln::jobs
