#include "modules/ffmpeg/sound_plan.hpp"

#include "base/text.hpp"

namespace pixkiln::ffmpeg {
namespace {

bool is_lossless(AVCodecID codec) {
  const AVCodecDescriptor* described = avcodec_descriptor_get(codec);
  return described != nullptr &&
         (described->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) == AV_CODEC_PROP_LOSSLESS;
}

// FFmpeg writes these, and little else plays them.
bool is_unusual(AVCodecID codec, const Muxer& muxer) {
  if (codec == AV_CODEC_ID_AAC_LATM) return true;
  if (muxer.is_quicktime() && (codec == AV_CODEC_ID_VORBIS || codec == AV_CODEC_ID_TRUEHD)) return true;
  return muxer.kind() == "mp4" && is_pcm(codec);
}

// In any other codec of a broadcast, each packet says its own format.
bool has_format_in_header(AVCodecID codec) {
  return codec == AV_CODEC_ID_AAC || is_pcm(codec);
}

bool browsers_play(const AVCodecParameters& codec) {
  // MPEG-4's numbers for Low Complexity and for both kinds of High Efficiency, less one as FFmpeg has them.
  const bool is_usual_profile = codec.profile == 1 || codec.profile == 4 || codec.profile == 28;
  const SoundFormat format = sound_format_of(codec);
  return codec.codec_id == AV_CODEC_ID_AAC && is_usual_profile && format.rate <= 48000 &&
         (format.channels <= 2 || format.speakers == AV_CH_LAYOUT_5POINT1_BACK);
}

const AVCodec& usual_encoder(AVCodecID input, const Muxer& muxer) {
  const AVCodec* opus = avcodec_find_encoder_by_name("libopus");
  const AVCodec* encoder = opus;
  if (muxer.is_quicktime()) {
    encoder = avcodec_find_encoder(AV_CODEC_ID_AAC);
  } else if (muxer.kind() == "matroska" && (is_lossless(input) || opus == nullptr)) {
    encoder = avcodec_find_encoder(AV_CODEC_ID_FLAC);
  }
  if (encoder == nullptr)
    throw FileError(fmt::format("this FFmpeg cannot encode sound for {}", muxer.kind()));
  return *encoder;
}

bool takes_codec(const std::string& muxer, AVCodecID id) {
  // These need their encoder's header before a muxer takes them, and go wherever FFmpeg's lists say.
  if (id == AV_CODEC_ID_VORBIS || id == AV_CODEC_ID_OPUS || id == AV_CODEC_ID_FLAC) {
    return muxer != "mov" &&
           avformat_query_codec(new_output(muxer)->oformat, id, FF_COMPLIANCE_EXPERIMENTAL) == 1;
  }
  AVCodecParameters* codec = allocated(avcodec_parameters_alloc());
  const Owned<AVCodecParameters> owner(codec);
  codec->codec_type = AVMEDIA_TYPE_AUDIO;
  codec->codec_id = id;
  codec->sample_rate = 48000;
  av_channel_layout_default(&codec->ch_layout, 2);
  return can_hold(muxer, *codec);
}

void tell_assumed_speakers(const TrackSource& source, const Muxer& muxer) {
  const SoundFormat format = source.facts.widest.value_or(SoundFormat{});
  // One channel or two can hardly be meant otherwise.
  if (format.speakers == 0 && format.channels > 2)
    muxer.warn(fmt::format("{} names no speakers, so {} is assumed", describe(source.stream),
                           name_of(format.layout())));
}

std::unique_ptr<Track> copy_sound(const TrackSource& source, Muxer& muxer) {
  if (muxer.kind() == "mp4" && is_pcm(source.stream.codecpar->codec_id)) tell_assumed_speakers(source, muxer);
  return copy_track(source, muxer);
}

}  // namespace

SoundPlan::SoundPlan(const VideoOptions& options, const io::ContainerOutput& output)
    : mode_(lowercase(trim(options.audio))), web_(options.web) {
  if (mode_ == "auto" || mode_ == "none" || mode_ == "copy") return;
  encoder_ = find_encoder(mode_, AVMEDIA_TYPE_AUDIO);
  if (encoder_ == nullptr) {
    throw ArgumentError(fmt::format(
        "{} is '{}', and must be auto, copy, none or an encoder of sound; `ffmpeg -encoders` lists them",
        output.names.audio, options.audio));
  }
  if (web_ && encoder_->id != AV_CODEC_ID_AAC)
    throw ArgumentError(fmt::format("{} writes AAC; leave out {}", output.names.web, output.names.audio));
  if (!takes_codec(output.muxer, encoder_->id)) {
    throw ArgumentError(fmt::format("{} cannot hold {}; write .mkv, or leave out {}", output.muxer, mode_,
                                    output.names.audio));
  }
}

// Empty if a copy is safe, or if the user asks for one and it is possible.
std::string SoundPlan::why_no_copy(const TrackSource& source, bool may_change, const Muxer& muxer) const {
  const AVCodecParameters& codec = *source.stream.codecpar;
  if (!can_hold(muxer.kind(), codec)) return muxer.kind() + " cannot hold it";
  if (web_ && !browsers_play(codec)) return "not every browser plays it";
  if (source.facts.changes && (mode_ != "copy" || has_format_in_header(codec.codec_id)))
    return "its format changes in mid-stream";
  if (mode_ == "copy") return "";
  if (is_unusual(codec.codec_id, muxer)) return "few players take it in " + muxer.kind();
  if (may_change && has_format_in_header(codec.codec_id))
    return "its format may change, and a pipe cannot be read twice to find out";
  // Players of MP4 take one sample after another, whatever the timestamps say.
  if (source.facts.has_gaps && muxer.is_quicktime()) return "it has gaps, and would drift from the picture";
  if (source.cut.start && !muxer.is_quicktime() && !is_pcm(codec.codec_id))
    return muxer.kind() + " cannot start a copy between two packets";
  return "";
}

std::unique_ptr<Track> SoundPlan::start(const TrackSource& source, bool may_change, Muxer& muxer) const {
  const auto encode = [&](const AVCodec& encoder) {
    std::unique_ptr<Track> track = encode_sound(source, encoder, web_, muxer);
    tell_assumed_speakers(source, muxer);
    return track;
  };
  if (encoder_ != nullptr) return encode(*encoder_);
  const std::string why = why_no_copy(source, may_change, muxer);
  if (why.empty()) return copy_sound(source, muxer);
  if (mode_ == "copy")
    throw FileError(fmt::format("{}; leave out {} to encode it", why, muxer.options().audio));
  const AVCodecParameters& codec = *source.stream.codecpar;
  const AVCodec& encoder = usual_encoder(codec.codec_id, muxer);
  std::unique_ptr<Track> track;
  try {
    track = encode(encoder);
  } catch (const FileError&) {
    // A doubtful copy is better than no sound.
    if (web_ || source.facts.changes || !can_hold(muxer.kind(), codec)) throw;
    return copy_sound(source, muxer);
  }
  if (!web_)
    muxer.warn(
        fmt::format("{} is encoded as {}: {}", describe(source.stream), avcodec_get_name(encoder.id), why));
  return track;
}

}  // namespace pixkiln::ffmpeg
