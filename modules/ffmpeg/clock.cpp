#include "modules/ffmpeg/clock.hpp"

#include <algorithm>
#include <cstdlib>

namespace pixkiln::ffmpeg {
namespace {

// Larger steps are joins. A smaller one forward is a loss of reception, which keeps its length.
constexpr std::int64_t longest_step_back = AV_TIME_BASE / 2;
constexpr std::int64_t longest_pause = std::int64_t{10} * AV_TIME_BASE;

}  // namespace

Clock::Clock(const AVFormatContext& input) : may_jump_(clock_may_jump(input)) {
  if (input.start_time == AV_NOPTS_VALUE) return;
  if (may_jump_) {
    shift_ = -input.start_time;
  } else {
    start_ = std::max<std::int64_t>(input.start_time, 0);
  }
}

std::int64_t Clock::shift_for(std::int64_t time, const Progress& stream) {
  const auto step = [&](std::int64_t shift) { return time + shift - stream.reached; };
  const auto fits = [&](std::int64_t shift) {
    return step(shift) >= -longest_step_back && time + shift <= furthest_ + longest_pause;
  };
  // A stream's last packets before a join may come after another's first ones behind it.
  if (fits(stream.shift) && std::abs(step(stream.shift)) < std::abs(step(shift_))) return stream.shift;
  if (!fits(shift_)) shift_ = furthest_ - time;
  return shift_;
}

void Clock::adjust(AVPacket& packet, const AVStream& stream) {
  const std::int64_t stamp = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
  if (stamp == AV_NOPTS_VALUE) return;
  const std::int64_t time = av_rescale_q(stamp, stream.time_base, microsecond);
  const AVMediaType kind = stream.codecpar->codec_type;
  const bool is_steady = kind == AVMEDIA_TYPE_VIDEO || kind == AVMEDIA_TYPE_AUDIO;
  const auto [entry, is_new] = streams_.try_emplace(stream.index);
  Progress& own = entry->second;
  own.shift = may_jump_ && is_steady && !is_new ? shift_for(time, own) : shift_;
  own.reached = time + own.shift + av_rescale_q(packet.duration, stream.time_base, microsecond);
  // Teletext and data often keep a clock of their own.
  if (is_steady || !may_jump_) furthest_ = std::max(furthest_, own.reached);
  for (std::int64_t* each : {&packet.pts, &packet.dts}) {
    if (*each != AV_NOPTS_VALUE) *each += av_rescale_q(own.shift, microsecond, stream.time_base);
  }
}

std::int64_t Clock::reached(int stream) const {
  const auto found = streams_.find(stream);
  return found != streams_.end() ? found->second.reached : 0;
}

}  // namespace pixkiln::ffmpeg
