#include "jobs/clips/open_clip.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/frame_layout.hpp"
#include "base/layout.hpp"
#include "base/syntax.hpp"

namespace pixkiln::jobs {
namespace {

bool finds_bars(const VideoOptions& options) {
  return options.auto_crop || (options.picture.automatic && options.picture.crop == Margins{});
}

// The bars that all frames have, rounded down to what can be cropped.
Margins common_bars(FrameFeed& feed, const PictureOptions& picture, const OpenClip::Use& use,
                    Tracker& tracker) {
  VideoPipeline upright(feed.format(), {.deinterlace = Deinterlace::off});
  const FrameLayout& layout = layout_of(feed.format().frame.pixels);
  const bool keeps_fields = picture.deinterlace == Deinterlace::off && is_interlaced(upright.output().frame);
  const int across = std::max(layout.across, 2);
  const int down = std::max(layout.down * (keeps_fields ? 2 : 1), 2);
  const std::int64_t total = std::llround(feed.expected_seconds() * value_of(feed.format().rate));

  std::optional<Margins> common;
  const auto look_at = [&](const std::vector<RepeatedFrame>& frames) {
    for (const RepeatedFrame& frame : frames) {
      const std::optional<Margins> bars = find_bars(frame.first.frame);
      if (use.on_surveyed) use.on_surveyed(total);
      if (!bars) continue;
      const Margins most = common.value_or(*bars);
      common = Margins{round_down(std::min(most.top, bars->top), down),
                       round_down(std::min(most.bottom, bars->bottom), down),
                       round_down(std::min(most.left, bars->left), across),
                       round_down(std::min(most.right, bars->right), across)};
    }
  };
  Timeline cut(feed.start(), feed.end(), std::nullopt);
  for (bool ended = false; !ended && common != Margins{};) {
    const FrameFeed::Staged staged = feed.next(tracker);
    ended = staged.staging == nullptr;
    tracker.timed(Tracker::device, [&] {
      std::vector<RepeatedFrame> wanted;
      for (TimedFrame& frame : ended ? upright.flush() : upright.push(staged.upload()))
        cut.push(std::move(frame), wanted);
      if (ended) cut.flush(wanted);
      look_at(wanted);
    });
  }
  return common.value_or(Margins{});
}

VideoOptions with_bars(io::ByteSource& source, VideoOptions options, const Context& context,
                       const OpenClip::Use& use, Tracker& tracker) {
  if (!finds_bars(options)) return options;
  FrameFeed survey(source, options, false, context, [](const std::string&, io::Loss) {});
  survey.reader().drop_extras();
  options.picture.crop = common_bars(survey, options.picture, use, tracker);
  source.seek(0);
  // The closing line names them.
  if (options.picture.automatic) return options;
  const auto [top, bottom, left, right] = options.picture.crop;
  tracker.notice(options.picture.crop == Margins{}
                     ? "there are no black bars to crop"
                     : fmt::format("cropping black bars: {}:{}:{}:{}", top, bottom, left, right));
  return options;
}

}  // namespace

OpenClip::OpenClip(const std::filesystem::path& path, const VideoOptions& options, const Context& context,
                   const Use& use, Tracker& tracker)
    : source_(io::open_bytes(path, finds_bars(options), use.cancelled)),
      options_(with_bars(*source_, options, context, use, tracker)),
      feed_(tracker.timed(Tracker::decode,
                          [&] { return FrameFeed(*source_, options, use.tracks, context, use.notice); })),
      steps_(feed_.format(), options_, Timeline(feed_.start(), feed_.end(), options.rate), use.writer,
             tracker) {}

void OpenClip::check_cut() const {
  if (!feed_.start() && !options_.end) return;
  const io::VideoHeader& header = feed_.reader().header();
  const double length = static_cast<double>(header.expected_frames) / value_of(header.format.rate);
  throw ArgumentError(fmt::format("{}: it has no frame between {} and {}{}", source_->name(),
                                  spell_option("start"), options_.end ? spell_option("end") : "its end",
                                  length > 0 ? fmt::format("; it lasts {:.2f} s", length) : ""));
}

}  // namespace pixkiln::jobs
