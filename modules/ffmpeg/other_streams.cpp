#include "modules/ffmpeg/other_streams.hpp"

#include <fmt/ranges.h>

#include "modules/ffmpeg/descriptions.hpp"
#include "modules/ffmpeg/track_choice.hpp"

namespace pixkiln::ffmpeg {
namespace {

constexpr std::string_view begins_late =
    "it begins in mid-clip, and only a file can be searched for such tracks";

bool is_text(const AVStream& stream) {
  const AVCodecDescriptor* described = avcodec_descriptor_get(stream.codecpar->codec_id);
  return described != nullptr && (described->props & AV_CODEC_PROP_TEXT_SUB) != 0;
}

}  // namespace

OtherStreams::OtherStreams(Reader& input, const VideoOptions& options, const SoundPlan& sound,
                           const io::Cut& cut, Muxer& muxer)
    : input_(input), cut_(cut), muxer_(muxer) {
  const Demuxer& demuxer = input.demuxer();
  AVStream& video = *muxer.format().streams[0];
  video.disposition = demuxer.video().disposition;
  copy_tags(demuxer.video().metadata, &video.metadata, cut);
  copy_side_data(demuxer.video(), video, [](AVPacketSideDataType type) {
    return type == AV_PKT_DATA_STEREO3D || type == AV_PKT_DATA_SPHERICAL || type == AV_PKT_DATA_ICC_PROFILE;
  });
  copy_tags(demuxer.format().metadata, &muxer.format().metadata, cut);
  copy_chapters(demuxer.format(), muxer.format(), cut);

  std::vector<const AVStream*> sounds;
  std::vector<const AVStream*> subtitles;
  std::vector<const AVStream*> rest;
  for (const AVStream* stream : input.other_streams()) {
    tracks_.emplace(stream->index, nullptr);
    const AVMediaType kind = stream->codecpar->codec_type;
    (kind == AVMEDIA_TYPE_AUDIO      ? sounds
     : kind == AVMEDIA_TYPE_SUBTITLE ? subtitles
                                     : rest)
        .push_back(stream);
  }
  const io::OptionNames& names = muxer.options();
  if (sound.wants_sound()) {
    add_sound(choose_tracks(sounds, options.audio_tracks, names.audio_tracks, muxer), sound,
              !options.audio_tracks.empty());
  }
  for (const AVStream* stream :
       choose_tracks(subtitles, options.subtitle_tracks, names.subtitle_tracks, muxer))
    add_subtitles(*stream);
  for (const AVStream* stream : rest) add_rest(*stream);
}

TrackSource OtherStreams::source_for(const AVStream& stream) const {
  TrackFacts facts = input_.survey() != nullptr ? input_.survey()->facts_of(stream.index) : TrackFacts{};
  const SoundFormat stated = sound_format_of(*stream.codecpar);
  if (!facts.widest && stated.rate > 0 && stated.channels > 0) facts.widest = stated;
  return {stream, facts, input_.demuxer().is_dv_sound(stream), cut_};
}

void OtherStreams::add(const AVStream& stream, std::unique_ptr<Track> track) {
  AVStream& added = *streams_of(muxer_.format()).back();
  added.disposition = stream.disposition;
  copy_tags(stream.metadata, &added.metadata, cut_);
  tracks_[stream.index] = std::move(track);
}

void OtherStreams::leave_out(const AVStream& stream, std::string_view why) const {
  muxer_.warn(fmt::format("{} is left out: {}", describe(stream), why), io::Loss::some);
}

void OtherStreams::add_sound(const std::vector<const AVStream*>& streams, const SoundPlan& plan,
                             bool is_chosen) {
  const bool may_change = input_.survey() == nullptr && Survey::is_needed(input_.demuxer());
  std::vector<std::string> losses;
  for (const AVStream* stream : streams) {
    const TrackSource source = source_for(*stream);
    // A track that begins after the cut has ended may not even have a format.
    if (input_.survey() != nullptr && !source.facts.widest && cut_.end != io::endless) continue;
    if (may_change && !source.facts.widest) {
      losses.push_back(fmt::format("{} is left out: {}", describe(*stream), begins_late));
      continue;
    }
    std::unique_ptr<Track> track;
    try {
      track = plan.start(source, may_change, muxer_);
    } catch (const FileError& error) {
      losses.push_back(fmt::format("{} is left out: {}", describe(*stream), error.what()));
      continue;
    }
    add(*stream, std::move(track));
    if (is_chosen) {
      int& disposition = streams_of(muxer_.format()).back()->disposition;
      disposition = sound_streams_.empty() ? disposition | AV_DISPOSITION_DEFAULT
                                           : disposition & ~AV_DISPOSITION_DEFAULT;
    }
    sound_streams_.push_back(stream->index);
  }
  if (sound_streams_.empty() && !losses.empty()) {
    throw FileError(fmt::format("{}: it would have no sound, since {}. Give {} if that is wanted",
                                muxer_.name(), fmt::join(losses, ", and "), muxer_.options().no_audio));
  }
  for (const std::string& loss : losses) muxer_.warn(loss, io::Loss::some);
}

void OtherStreams::add_subtitles(const AVStream& stream) {
  if (can_hold(muxer_.kind(), *stream.codecpar)) return add(stream, copy_track(source_for(stream), muxer_));
  if (!is_text(stream)) return leave_out(stream, muxer_.kind() + " cannot hold it, and it is not text");
  std::unique_ptr<Track> track;
  try {
    track = convert_subtitles(source_for(stream), muxer_);
  } catch (const FileError& error) {
    return leave_out(stream, error.what());
  }
  add(stream, std::move(track));
  if (stream.codecpar->codec_id == AV_CODEC_ID_ASS)
    muxer_.warn(describe(stream) + " keeps its text, and loses its placing and effects", io::Loss::some);
}

void OtherStreams::add_rest(const AVStream& stream) {
  const AVMediaType kind = stream.codecpar->codec_type;
  if (kind == AVMEDIA_TYPE_VIDEO) return leave_out(stream, "only the first video stream is processed");
  if (kind != AVMEDIA_TYPE_ATTACHMENT)
    return muxer_.warn(describe(stream) + " is left out", io::Loss::unseen);
  if (muxer_.kind() != "matroska") return leave_out(stream, muxer_.kind() + " cannot hold it");
  muxer_.add_stream(*stream.codecpar, stream.time_base);
  add(stream, nullptr);
}

void OtherStreams::take(AVPacket& packet) {
  const auto [entry, is_new] = tracks_.try_emplace(packet.stream_index);
  if (entry->second) return entry->second->take(packet);
  const AVStream& stream = *input_.demuxer().format().streams[packet.stream_index];
  const bool is_in_cut = packet.pts == AV_NOPTS_VALUE || seconds(packet.pts, stream.time_base) < cut_.end;
  if (is_new && is_in_cut && input_.would_be_missed(stream)) leave_out(stream, begins_late);
}

void OtherStreams::finish() {
  if (muxer_.format().nb_streams > 1) input_.demuxer().read_on_to(cut_.end, sound_streams_);
  for (const auto& [index, track] : tracks_) {
    if (track) track->finish();
  }
}

}  // namespace pixkiln::ffmpeg
