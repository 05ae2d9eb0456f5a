#include "modules/ffmpeg/copied_streams.hpp"

#include <algorithm>
#include <array>

namespace pixkiln::ffmpeg {
namespace {

void copy_side_data(const AVStream& from, AVStream& to,
                    const std::function<bool(AVPacketSideDataType)>& wanted) {
  for (const AVPacketSideData& data : side_data_of(from)) {
    if (wanted(data.type))
      std::copy_n(data.data, data.size, allocated(new_side_data(to, data.type, data.size)));
  }
}

bool is_pcm(const AVCodecParameters& codec) {
  return std::string_view(avcodec_get_name(codec.codec_id)).starts_with("pcm_");
}

// MP4 must say which speaker each channel of PCM is for, and Matroska, AVI and many WAV files do not.
bool needs_speakers(const AVStream& stream, const AVFormatContext& output) {
  return std::string_view(output.oformat->name) == "mp4" && is_pcm(*stream.codecpar) &&
         stream.codecpar->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC;
}

std::string speakers_of(const AVStream& stream) {
  std::array<char, 128> name{};
  av_channel_layout_describe(&stream.codecpar->ch_layout, name.data(), name.size());
  return name.data();
}

AVStream& add_copy(const AVStream& from, AVFormatContext& output) {
  AVStream& to = *allocated(avformat_new_stream(&output, nullptr));
  if (avcodec_parameters_copy(to.codecpar, from.codecpar) < 0) throw std::bad_alloc();
  // Each container has its own tags for a codec.
  to.codecpar->codec_tag = 0;
  to.time_base = from.time_base;
  // MP4 counts sound in samples.
  if (from.codecpar->sample_rate > 0) to.time_base = {1, from.codecpar->sample_rate};
  if (needs_speakers(from, output))
    av_channel_layout_default(&to.codecpar->ch_layout, from.codecpar->ch_layout.nb_channels);
  to.disposition = from.disposition;
  av_dict_copy(&to.metadata, from.metadata, 0);
  copy_side_data(from, to, [](AVPacketSideDataType) { return true; });
  return to;
}

// MP4 describes a track only in its trailer, and only if the track has a sample.
bool can_finish_pcm(AVFormatContext& trial) {
  const AVCodecParameters& codec = *trial.streams[0]->codecpar;
  const Owned<AVPacket> silence = own(av_packet_alloc());
  const int bytes = av_get_bits_per_sample(codec.codec_id) / 8 * codec.ch_layout.nb_channels;
  if (av_new_packet(silence.get(), bytes) < 0) throw std::bad_alloc();
  std::fill_n(silence->data, bytes, 0);
  silence->pts = silence->dts = 0;
  silence->duration = 1;
  return av_write_frame(&trial, silence.get()) >= 0 && av_write_trailer(&trial) >= 0;
}

// Muxers' lists of codecs are incomplete both ways, so the test is to write a header.
bool can_hold(const AVFormatContext& output, const AVStream& stream) {
  const AVMediaType kind = stream.codecpar->codec_type;
  const std::string muxer = output.oformat->name;
  if (kind == AVMEDIA_TYPE_ATTACHMENT) return muxer == "matroska";
  if (kind != AVMEDIA_TYPE_AUDIO && kind != AVMEDIA_TYPE_SUBTITLE) return false;
  const Owned<AVIOContext> nowhere = custom_stream(
      nullptr, nullptr, [](void*, WrittenBytes, int size) { return size; },
      [](void*, std::int64_t offset, int) { return offset; });
  const Owned<AVFormatContext> trial = new_output(muxer);
  trial->pb = nowhere.get();
  add_copy(stream, *trial);
  bool holds = avformat_write_header(trial.get(), nullptr) >= 0;
  if (holds && muxer == "mp4" && is_pcm(*stream.codecpar)) holds = can_finish_pcm(*trial);
  QuietLog::take();
  return holds;
}

void copy_chapters(const AVFormatContext& input, AVFormatContext& output) {
  for (const AVChapter* chapter : std::span(input.chapters, input.nb_chapters)) {
    auto* copy = static_cast<AVChapter*>(allocated(av_memdup(chapter, sizeof *chapter)));
    copy->metadata = nullptr;
    av_dict_copy(&copy->metadata, chapter->metadata, 0);
    int count = static_cast<int>(output.nb_chapters);
    if (av_dynarray_add_nofree(&output.chapters, &count, copy) < 0) throw std::bad_alloc();
    output.nb_chapters = count;
  }
}

// Without what described the old encoding.
void copy_descriptions(const AVDictionary* from, AVDictionary** to) {
  av_dict_copy(to, from, 0);
  for (const char* stale : {"encoder", "duration", "bps", "number_of_", "_statistics_", "rotate",
                            "major_brand", "minor_version", "compatible_brands", "vendor_id"}) {
    while (const AVDictionaryEntry* entry = av_dict_get(*to, stale, nullptr, AV_DICT_IGNORE_SUFFIX))
      av_dict_set(to, std::string(entry->key).c_str(), nullptr, 0);
  }
}

// False for sound that an edit list cuts: Matroska would play it. A decoder needs a little to start on.
bool suit_matroska(AVPacket& packet, const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  if (packet.pts == AV_NOPTS_VALUE) return true;
  if (!matroska_writer_adds_opus_delay && codec.codec_id == AV_CODEC_ID_OPUS)
    packet.pts += av_rescale_q(codec.initial_padding, {1, 48000}, stream.time_base);
  return (packet.flags & AV_PKT_FLAG_DISCARD) == 0 ||
         av_compare_ts(packet.pts, stream.time_base, -1, {1, 10}) >= 0;
}

}  // namespace

Owned<AVFormatContext> new_output(const std::string& muxer) {
  AVFormatContext* output = nullptr;
  check(avformat_alloc_output_context2(&output, nullptr, muxer.c_str(), nullptr), muxer,
        "be written by this FFmpeg");
  // FLAC in MP4, and HDR metadata there, are standard by now and still behind this switch.
  output->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
  return own(output);
}

CopiedStreams::CopiedStreams(const Demuxer& input, AVFormatContext& output, io::Notice warn)
    : warn_(std::move(warn)),
      routes_(input.format().nb_streams, Route{}),
      matroska_(av_match_name(output.oformat->name, "matroska,webm") != 0) {
  AVStream& video = *output.streams[0];
  video.disposition = input.video().disposition;
  copy_descriptions(input.video().metadata, &video.metadata);
  copy_side_data(input.video(), video, [](AVPacketSideDataType type) {
    return type == AV_PKT_DATA_STEREO3D || type == AV_PKT_DATA_SPHERICAL || type == AV_PKT_DATA_ICC_PROFILE;
  });
  copy_descriptions(input.format().metadata, &output.metadata);
  copy_chapters(input.format(), output);
  for (const AVStream* stream : input.other_streams()) {
    if (can_hold(output, *stream)) {
      const AVStream& copy = add_copy(*stream, output);
      routes_.at(stream->index) = Route{stream->time_base, &copy};
      // One channel or two can hardly be meant otherwise.
      if (needs_speakers(*stream, output) && copy.codecpar->ch_layout.nb_channels > 2)
        warn_(fmt::format("{} names no speakers, so {} is assumed", describe(*stream), speakers_of(copy)),
              io::Loss::none);
    } else if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO) {
      warn_(describe(*stream) + " is left out: only the first video stream is processed", io::Loss::some);
    } else {
      warn_(fmt::format("{} is left out: {} cannot hold it", describe(*stream), output.oformat->name),
            io::Loss::some);
    }
  }
}

bool CopiedStreams::adapt(AVPacket& packet) {
  routes_.resize(std::max<std::size_t>(routes_.size(), packet.stream_index + 1));
  std::optional<Route>& route = routes_[packet.stream_index];
  if (!route) {
    warn_(fmt::format("stream {} is left out: it begins in mid-clip", packet.stream_index), io::Loss::some);
    route.emplace();
  }
  if (route->to == nullptr) return false;
  av_packet_rescale_ts(&packet, route->time_base, route->to->time_base);
  packet.stream_index = route->to->index;
  packet.pos = -1;
  if (matroska_ && !suit_matroska(packet, *route->to)) return false;
  // Muxers refuse a time that is missing or goes back.
  std::int64_t time = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
  if (time == AV_NOPTS_VALUE) time = route->last_time ? *route->last_time + packet.duration : 0;
  const int step = matroska_ ? 0 : 1;
  if (route->last_time && time < *route->last_time + step) time = *route->last_time + step;
  route->last_time = packet.pts = packet.dts = time;
  return true;
}

}  // namespace pixkiln::ffmpeg
