#include "modules/ffmpeg/survey.hpp"

namespace pixkiln::ffmpeg {
namespace {

// Timestamps that are rounded to milliseconds stay below this.
constexpr double shortest_gap = 0.002;
// In a program stream, a timestamp now and then lands on the frame beside its own.
constexpr int most_strays = 3;

// Damage is for the real reading to report.
io::ContainerInput forgiving(io::ContainerInput input) {
  input.allow_damage = true;
  return input;
}

}  // namespace

bool Survey::is_needed(const Demuxer& input) {
  const AVFormatContext& format = input.format();
  return clock_may_jump(format) || (format.ctx_flags & AVFMTCTX_NOHEADER) != 0 ||
         std::ranges::any_of(streams_of(format),
                             [&](const AVStream* each) { return input.is_dv_sound(*each); });
}

Survey::Survey(const io::ContainerInput& input)
    : demuxer_(forgiving(input), [](const std::string&, io::Loss) {}),
      from_(input.reading.from > 0 ? demuxer_.start_time() + input.reading.from : -io::endless),
      until_(demuxer_.start_time() + input.reading.until) {
  demuxer_.divert([this] { return [this](AVPacket& packet) { take(packet); }; });
  if (input.reading.from > 0) demuxer_.skip_to(from_, -io::endless, false);
  demuxer_.read_on_to(until_, {});
  describe_streams();
}

void Survey::take(const AVPacket& packet) {
  const AVStream& stream = *demuxer_.format().streams[packet.stream_index];
  const auto [entry, is_new] = tracks_.try_emplace(stream.index);
  Listening& track = entry->second;
  track.facts.has_packets = true;
  if (stream.codecpar->codec_type != AVMEDIA_TYPE_AUDIO) return;
  try {
    if (is_new) track.decoder.emplace(stream, demuxer_.is_dv_sound(stream));
  } catch (const FileError&) {
    // It may still be copied.
    return;
  }
  const double time = packet.pts != AV_NOPTS_VALUE ? seconds(packet.pts, stream.time_base) : from_;
  if (!track.decoder || time < from_ || time > until_) return;
  const bool whole =
      track.decoder->decode(&packet, [&](const AVFrame& frame, auto at) { track.hear(frame, at); });
  track.facts.broken_end = whole || packet.pts == AV_NOPTS_VALUE ? std::nullopt : std::optional(packet.pts);
}

void Survey::Listening::hear(const AVFrame& frame, std::optional<double> time) {
  const SoundFormat now = sound_format_of(frame);
  facts.changes = facts.changes || (format && (now.rate != format->rate || now.channels != format->channels));
  format = now;
  const int rate = std::max(now.rate, facts.widest.value_or(now).rate);
  if (!facts.widest || now.channels > facts.widest->channels) facts.widest = now;
  facts.widest->rate = rate;
  if (!expected) expected = time;
  if (!expected) return;
  if (time) astray = std::abs(*time - *expected) > shortest_gap ? astray + 1 : 0;
  facts.has_gaps = facts.has_gaps || astray > most_strays;
  *expected += static_cast<double>(frame.nb_samples) / now.rate;
}

// FFmpeg has described only the streams that it met in the first seconds, and as they were there.
void Survey::describe_streams() {
  for (const auto& [index, track] : tracks_) {
    if (!track.format || !track.decoder) continue;
    AVCodecParameters& codec = *streams()[index]->codecpar;
    const SoundFormat known = sound_format_of(codec);
    if (known.rate == track.format->rate && known.channels == track.format->channels) continue;
    if (avcodec_parameters_from_context(&codec, &track.decoder->context()) < 0) throw std::bad_alloc();
    codec.sample_rate = track.format->rate;
  }
}

TrackFacts Survey::facts_of(int stream) const {
  const auto found = tracks_.find(stream);
  return found != tracks_.end() ? found->second.facts : TrackFacts{};
}

}  // namespace pixkiln::ffmpeg
