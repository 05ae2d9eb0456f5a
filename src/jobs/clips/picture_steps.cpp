#include "jobs/clips/picture_steps.hpp"

#include <fmt/format.h>

#include "base/frame_layout.hpp"
#include "base/syntax.hpp"
#include "jobs/clips/settled_options.hpp"

namespace pixkiln::jobs {
namespace {

PictureOptions suited_to(const io::VideoWriter* writer, const VideoFormat& input, const VideoOptions& options,
                         Tracker& tracker) {
  PictureOptions picture = options.picture;
  const FrameFormat result = VideoPipeline(input, picture).output().frame;
  if (options.web && make_even(input, picture)) {
    tracker.notice(fmt::format("{}x{} becomes {}x{}, since browsers need even sizes", result.width,
                               result.height, picture.output.size.width, picture.output.size.height));
  }
  if (writer != nullptr) picture.output.pixels = writer->choose_format(result, picture.output.pixels);
  return picture;
}

}  // namespace

PictureSteps::PictureSteps(const VideoFormat& input, const VideoOptions& options, Timeline timeline,
                           const io::VideoWriter* writer, Tracker& tracker)
    : input_(input),
      rate_(options.rate),
      web_(options.web),
      tracker_(tracker),
      picture_(suited_to(writer, input, options, tracker)),
      pipeline_(input, picture_),
      timeline_(std::move(timeline)) {
  tell_assumptions();
}

std::vector<RepeatedFrame> PictureSteps::push(std::optional<TimedFrame> frame) {
  const bool at_end = !frame;
  std::vector<RepeatedFrame> ready;
  for (TimedFrame& result : frame ? pipeline_.push(std::move(*frame)) : pipeline_.flush())
    timeline_.push(std::move(result), ready);
  if (at_end) timeline_.flush(ready);
  for (const std::string& notice : pipeline_.take_notices()) tracker_.notice(notice);
  return ready;
}

VideoFormat PictureSteps::output() const {
  VideoFormat format = pipeline_.output();
  format.rate = rate_.value_or(format.rate);
  if (web_) format.frame = tagged_for_browsers(format.frame);
  return format;
}

void PictureSteps::tell_assumptions() const {
  const FrameFormat& from = input_.frame;
  const FrameFormat to = pipeline_.output().frame;
  const bool uses_matrix =
      to.matrix != ColourMatrix::unspecified || layout_of(to.pixels).family == ColourFamily::rgb;
  if (layout_of(from.pixels).family == ColourFamily::yuv && from.matrix == ColourMatrix::unspecified &&
      uses_matrix && !(is_hdr(from) && picture_.output.sdr)) {
    tracker_.notice(fmt::format(
        "the clip has no colour matrix tag, so {} is assumed, as is usual at {}x{}; {} overrides this",
        name(usual_matrix(from)), from.width, from.height, spell_option("in_matrix", "tags.matrix")));
  }
  if (picture_.bob && !picture_.automatic && picture_.deinterlace == Deinterlace::automatic &&
      !is_interlaced(from)) {
    tracker_.notice(fmt::format("the clip is not flagged interlaced, so {} does nothing; give {} if it is",
                                spell_flag("bob", "picture.bob"),
                                spell_option("field_order", "tags.fields")));
  }
}

void PictureSteps::tell_findings() const {
  const bool keeps_rate = value_of(pipeline_.output().rate) / value_of(input_.rate) == 1;
  if (picture_.detelecine && !picture_.automatic && keeps_rate)
    tracker_.notice("the clip does not open with a 3:2 pattern, so it keeps its frame rate");
  if (const std::string summary = pipeline_.summary(); !summary.empty()) tracker_.notice(summary);
}

}  // namespace pixkiln::jobs
