#include "pixkiln/video_pipeline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "base/layout.hpp"
#include "base/syntax.hpp"
#include "base/text.hpp"
#include "ops/denoise/denoiser.hpp"
#include "ops/fields/stages.hpp"
#include "ops/frames/frames.hpp"
#include "ops/frames/peak_follower.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

using frames::StagedFrame;
using frames::StagedFrames;

Ratio multiplied(Ratio rate, int numerator, int denominator) {
  std::int64_t above = std::int64_t{rate.numerator} * numerator;
  std::int64_t below = std::int64_t{rate.denominator} * denominator;
  const std::int64_t common = std::gcd(above, below);
  above /= common;
  below /= common;
  const std::int64_t excess = std::max(above, below) / std::numeric_limits<int>::max() + 1;
  return {static_cast<int>(std::max<std::int64_t>(above / excess, 1)),
          static_cast<int>(std::max<std::int64_t>(below / excess, 1))};
}

// A stage that changes each frame by itself.
class EachFrame : public frames::Stage {
 public:
  explicit EachFrame(std::function<Frame(const Frame&)> change) : change_(std::move(change)) {}

  void push(StagedFrame frame, StagedFrames& ready) override {
    frame.frame = change_(frame.frame);
    ready.push_back(std::move(frame));
  }

 private:
  std::function<Frame(const Frame&)> change_;
};

void check_picture_options(const VideoFormat& input, const PictureOptions& options) {
  if (input.rate.numerator < 1 || input.rate.denominator < 1)
    throw ArgumentError("video: the frame rate must be above 0");
  if (options.bob && options.deinterlace == Deinterlace::off)
    throw ArgumentError("video: bob needs a deinterlacer; leave out " + spell_flag("bob") + " or " +
                        spell({"--deinterlace off", "deinterlace=\"off\"", "Deinterlace::off"}));
  const std::string fit = spell({"--fit", "fit=", "fit_width and fit_height"});
  if (options.fit_width < 0 || options.fit_height < 0)
    throw ArgumentError("video: " + fit + " cannot be negative");
  const ResizeOptions& size = options.output.size;
  if ((options.fit_width > 0 || options.fit_height > 0) && (size.width > 0 || size.height > 0))
    throw ArgumentError("video: " + fit + " chooses the size itself; leave out the width and height");
}

// What comes out for frames of the format `from`, which are upright and cropped.
FrameFormat output_format(const FrameFormat& from, const PictureOptions& options) {
  const double stretch = options.square_pixels ? value_of(from.aspect) : 1;
  const double width = from.width * stretch;
  FrameConversion to = options.output;
  double scale = 1;
  if (to.size.width > 0) scale = to.size.width / width;
  if (to.size.height > 0) scale = 1.0 * to.size.height / from.height;
  if (options.fit_width > 0) scale = std::min(scale, options.fit_width / width);
  if (options.fit_height > 0) scale = std::min(scale, 1.0 * options.fit_height / from.height);
  const bool shrinks_to_fit = scale < 1 && to.size.width == 0 && to.size.height == 0;
  if (stretch != 1 || shrinks_to_fit) {
    // Encoders want whole chroma samples, in both fields.
    const auto side = [](double exact, int unit, int limit) {
      const auto nearest =
          static_cast<int>(std::lround(std::min<double>(exact, 2.0 * max_side) / unit)) * unit;
      return limit > 0 ? std::clamp(round_down(std::min(nearest, limit), unit), 1, limit)
                       : std::max(nearest, unit);
    };
    if (to.size.width == 0) to.size.width = side(width * scale, 2, options.fit_width);
    if (to.size.height == 0 && scale != 1)
      to.size.height = side(from.height * scale, is_interlaced(from) ? 4 : 2, options.fit_height);
    if (to.size.height == 0) to.size.height = from.height;
  }
  FrameFormat result = converted(from, to);
  // The rounding of a side is not worth pixels of another shape.
  if (shrinks_to_fit) result.aspect = from.aspect;
  if (options.square_pixels) result.aspect = {1, 1};
  return result;
}

}  // namespace

Deinterlace parse_deinterlace(std::string_view name) {
  constexpr std::array<std::string_view, 5> names{"auto", "off", "decomb", "yadif", "bwdif"};
  return static_cast<Deinterlace>(find_name("deinterlacer", name, names));
}

struct VideoPipeline::State {
  VideoFormat input;
  PictureOptions options;
  // Of the input's frames once they are deinterlaced and turned.
  FrameFormat upright{};
  FrameFormat target{};
  bool bobs = false;
  frames::Findings findings{};
  std::vector<std::unique_ptr<frames::Stage>> stages{};

  template <typename Kind, typename... Arguments>
  void add(Arguments&&... arguments) {
    stages.push_back(std::make_unique<Kind>(std::forward<Arguments>(arguments)...));
  }

  void add_stages() {
    const Deinterlace mode = options.deinterlace;
    if (options.detelecine || options.automatic) {
      add<fields::SoftDetelecine>(input.rate, findings);
      add<fields::Detelecine>(findings);
    }
    if (options.automatic) {
      add<fields::FieldFinder>(findings);
    } else if (mode == Deinterlace::automatic) {
      add<fields::CombWatch>(findings);
    }
    if (mode != Deinterlace::off)
      add<fields::Deinterlacer>(mode, bobs, options.automatic || mode == Deinterlace::automatic, findings);
    add<EachFrame>([this](const Frame& frame) { return turn_and_crop(frame); });
    if (options.denoise) add<denoising::Denoiser>(*options.denoise);
    if (options.output.sdr || target.transfer == ColourTransfer::bt709) add<frames::PeakFollower>();
    add<EachFrame>([this](const Frame& frame) { return to_output(frame); });
  }

  [[nodiscard]] Frame turn_and_crop(const Frame& frame) const {
    const Filter filter = options.output.size.filter;
    Frame result = frames::orient(frame, input.quarter_turns, input.mirrored, filter);
    if (options.crop == Margins{}) return result;
    // The margins are meant for frames like the first.
    const FrameFormat& own = result.format();
    FrameFormat expected = upright;
    if (planar_twin(own.pixels) == planar_twin(upright.pixels)) expected.pixels = own.pixels;
    if (is_interlaced(expected)) expected.fields = own.fields;
    expected.primaries = own.primaries;
    expected.transfer = own.transfer;
    expected.peak_nits = own.peak_nits;
    return crop(frames::fit(result, expected, filter, false), options.crop);
  }

  [[nodiscard]] FrameFormat settled_target() const {
    FrameFormat format = target;
    if (findings.film_rate) format.fields = FieldOrder::progressive;
    if (findings.opening_fields && options.deinterlace == Deinterlace::off) {
      FrameFormat found = input.frame;
      found.fields = *findings.opening_fields;
      format.fields = frames::oriented(found, input.quarter_turns).fields;
    }
    return format;
  }

  [[nodiscard]] Frame to_output(const Frame& frame) const {
    const FrameFormat format = settled_target();
    // HDR may begin in mid-stream.
    FrameFormat mapped = format;
    if (options.output.sdr && is_hdr(frame.format())) mapped.transfer = ColourTransfer::bt709;
    return {format, frames::fit(frame, mapped, options.output.size.filter, options.output.dither).planes()};
  }

  std::vector<TimedFrame> run(StagedFrames frames, bool at_end) {
    for (const auto& stage : stages) {
      StagedFrames ready;
      for (StagedFrame& frame : frames) stage->push(std::move(frame), ready);
      if (at_end) stage->flush(ready);
      frames = std::move(ready);
    }
    return {std::make_move_iterator(frames.begin()), std::make_move_iterator(frames.end())};
  }
};

VideoPipeline::VideoPipeline(const VideoFormat& input, const PictureOptions& options)
    : state_(new State{input, options}) {
  check_picture_options(input, options);
  State& own = *state_;
  FrameFormat format = input.frame;
  own.bobs = options.bob &&
             (options.automatic || is_interlaced(format) || options.deinterlace != Deinterlace::automatic);
  if (options.deinterlace != Deinterlace::off) format.fields = FieldOrder::progressive;
  own.upright = frames::oriented(format, input.quarter_turns);
  own.target = output_format(cropped(own.upright, options.crop), options);
  own.add_stages();
  const bool may_be_hdr =
      format.transfer == ColourTransfer::unspecified && layout_of(format.pixels).depth > 8 &&
      (format.matrix == ColourMatrix::unspecified || format.matrix == ColourMatrix::bt2020);
  if (options.output.sdr && may_be_hdr) {
    own.findings.notices.push_back(fmt::format(
        "the clip is not tagged as HDR, so it is not tone-mapped; if it is HDR, {} says whether pq or hlg",
        spell_option("in_transfer", "tags.transfer")));
  }
}

VideoPipeline::VideoPipeline(VideoPipeline&&) noexcept = default;
VideoPipeline& VideoPipeline::operator=(VideoPipeline&&) noexcept = default;
VideoPipeline::~VideoPipeline() = default;

VideoFormat VideoPipeline::output() const {
  const State& own = *state_;
  const Ratio share = own.findings.film_rate.value_or(Ratio{1, 1});
  const bool doubles = own.bobs && own.findings.opening_fields != FieldOrder::progressive;
  return {own.settled_target(),
          multiplied(own.input.rate, (doubles ? 2 : 1) * share.numerator, share.denominator)};
}

std::vector<TimedFrame> VideoPipeline::push(TimedFrame frame) {
  if (!(frame.duration > 0)) frame.duration = 1 / value_of(state_->input.rate);
  return state_->run({{std::move(frame)}}, false);
}

std::vector<TimedFrame> VideoPipeline::flush() {
  return state_->run({}, true);
}

std::vector<std::string> VideoPipeline::take_notices() {
  return std::exchange(state_->findings.notices, {});
}

std::string VideoPipeline::summary() const {
  const State& own = *state_;
  if (!own.options.automatic) return {};
  const auto [progressive, top_first, bottom_first] = own.findings.video;
  const std::string_view cure =
      own.options.deinterlace == Deinterlace::off ? "left as they are" : "deinterlaced";
  std::vector<std::string> parts;
  const auto tell = [&](std::int64_t count, std::string_view kind, std::string_view more) {
    if (count > 0) parts.push_back(fmt::format("{} {} frame{}{}", count, kind, count == 1 ? "" : "s", more));
  };
  tell(own.findings.film, "film", " (3:2 telecine, undone)");
  tell(top_first, "interlaced", fmt::format(" (top field first, {})", cure));
  tell(bottom_first, "interlaced", fmt::format(" (bottom field first, {})", cure));
  tell(progressive, "progressive", " (left as they are)");
  const auto [top, bottom, left, right] = own.options.crop;
  return fmt::format("found {}; {}", parts.empty() ? "no frames" : fmt::to_string(fmt::join(parts, ", ")),
                     own.options.crop == Margins{}
                         ? "nothing cropped"
                         : fmt::format("cropped {}:{}:{}:{}", top, bottom, left, right));
}

}  // namespace pixkiln
