#include "pixkiln/video_pipeline.hpp"
#include "base/syntax.hpp"

#include <limits>
#include <numeric>

#include "base/text.hpp"
#include "ops/fields/stages.hpp"
#include "ops/frames/frames.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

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
  bool doubles_rate = false;
  fields::Detelecine detelecine{};
  std::optional<fields::Deinterlacer> deinterlacer{};

  [[nodiscard]] bool compares_fields(const Frame& frame) const {
    if (options.detelecine || doubles_rate) return true;
    if (options.deinterlace == Deinterlace::automatic) return is_interlaced(frame.format());
    return options.deinterlace != Deinterlace::off;
  }

  [[nodiscard]] Frame shape(const Frame& frame) const {
    const Filter filter = options.output.size.filter;
    Frame result = frames::orient(frame, input.quarter_turns, input.mirrored, filter);
    if (options.crop != Margins{}) {
      // The margins are meant for frames like the first.
      FrameFormat expected = upright;
      if (planar_twin(result.format().pixels) == planar_twin(upright.pixels))
        expected.pixels = result.format().pixels;
      if (is_interlaced(expected)) expected.fields = result.format().fields;
      result = crop(frames::fit(result, expected, filter, false), options.crop);
    }
    return frames::fit(result, target, filter, options.output.dither);
  }

  std::vector<TimedFrame> finish(std::vector<TimedFrame> frames, bool at_end) {
    std::vector<TimedFrame> ready;
    for (TimedFrame& frame : frames) {
      if (deinterlacer) {
        deinterlacer->push(std::move(frame), ready);
      } else {
        ready.push_back(std::move(frame));
      }
    }
    if (deinterlacer && at_end) deinterlacer->flush(ready);
    if (detelecine.opens_with_film()) target.fields = FieldOrder::progressive;
    for (TimedFrame& frame : ready) frame.frame = shape(frame.frame);
    return ready;
  }
};

VideoPipeline::VideoPipeline(const VideoFormat& input, const PictureOptions& options)
    : state_(new State{input, options}) {
  if (input.rate.numerator < 1 || input.rate.denominator < 1)
    throw ArgumentError("video: the frame rate must be above 0");
  if (options.bob && options.deinterlace == Deinterlace::off)
    throw ArgumentError("video: bob needs a deinterlacer; leave out " + spell_flag("bob") + " or " +
                        spell({"--deinterlace off", "deinterlace=\"off\"", "Deinterlace::off"}));
  State& own = *state_;
  FrameFormat format = input.frame;
  if (options.deinterlace != Deinterlace::off) {
    own.doubles_rate =
        options.bob && (is_interlaced(format) || options.deinterlace != Deinterlace::automatic);
    own.deinterlacer.emplace(options.deinterlace, own.doubles_rate);
    format.fields = FieldOrder::progressive;
  }
  own.upright = frames::oriented(format, input.quarter_turns);
  own.target = converted(cropped(own.upright, options.crop), options.output);
}

VideoPipeline::VideoPipeline(VideoPipeline&&) noexcept = default;
VideoPipeline& VideoPipeline::operator=(VideoPipeline&&) noexcept = default;
VideoPipeline::~VideoPipeline() = default;

VideoFormat VideoPipeline::output() const {
  const State& own = *state_;
  const bool film = own.detelecine.opens_with_film();
  return {own.target, multiplied(own.input.rate, (own.doubles_rate ? 2 : 1) * (film ? 4 : 5), 5)};
}

std::vector<TimedFrame> VideoPipeline::push(TimedFrame frame) {
  State& own = *state_;
  if (!(frame.duration > 0)) frame.duration = 1 / value_of(own.input.rate);
  if (own.compares_fields(frame.frame))
    frame.frame = convert(frame.frame, planar_twin(frame.frame.format().pixels));
  std::vector<TimedFrame> frames;
  if (own.options.detelecine) {
    own.detelecine.push(std::move(frame), frames);
  } else {
    frames.push_back(std::move(frame));
  }
  return own.finish(std::move(frames), false);
}

std::vector<TimedFrame> VideoPipeline::flush() {
  std::vector<TimedFrame> frames;
  state_->detelecine.flush(frames);
  return state_->finish(std::move(frames), true);
}

}  // namespace pixkiln
