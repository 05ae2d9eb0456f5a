// Text subtitles, from one container's kind to another's. FFmpeg's decoders give, and its encoders take, the
// lines of ASS.
#include <utility>

#include "modules/ffmpeg/track.hpp"

namespace pixkiln::ffmpeg {
namespace {

constexpr AVRational millisecond{1, 1000};
// For a cue that does not say when it ends, unless the next one comes sooner.
constexpr std::int64_t usual_milliseconds = 5000;

// Times are the output's milliseconds.
struct Cue {
  std::int64_t start = 0;
  std::int64_t end = 0;
  // The eight fields of a line that come before its text, with their commas.
  std::string fields;
  std::string text;
  bool is_open = false;
};

Cue cue_of(std::string_view line) {
  std::size_t text = 0;
  for (int field = 0; field < 8; ++field) text = line.find(',', text) + 1;
  return {.fields = std::string(line.substr(0, text)), .text = std::string(line.substr(text))};
}

Owned<AVCodecContext> open_codec(const AVCodec* codec, const std::function<void(AVCodecContext&)>& prepare) {
  if (codec == nullptr) throw FileError("this FFmpeg cannot convert it");
  Owned<AVCodecContext> context = own(avcodec_alloc_context3(codec));
  prepare(*context);
  QuietLog::take();
  if (const int status = avcodec_open2(context.get(), codec, nullptr); status < 0)
    throw FileError("it cannot be converted: " + cause_of(status));
  return context;
}

Owned<AVCodecContext> open_text_decoder(const AVStream& stream) {
  return open_codec(avcodec_find_decoder(stream.codecpar->codec_id), [&](AVCodecContext& decoder) {
    if (avcodec_parameters_to_context(&decoder, stream.codecpar) < 0) throw std::bad_alloc();
    decoder.pkt_timebase = stream.time_base;
  });
}

Owned<AVCodecContext> open_text_encoder(const AVCodecContext& decoder, const Muxer& muxer) {
  const AVCodecID kind = muxer.is_quicktime()     ? AV_CODEC_ID_MOV_TEXT
                         : muxer.kind() == "webm" ? AV_CODEC_ID_WEBVTT
                                                  : AV_CODEC_ID_SUBRIP;
  return open_codec(avcodec_find_encoder(kind), [&](AVCodecContext& encoder) {
    encoder.time_base = millisecond;
    encoder.subtitle_header =
        static_cast<std::uint8_t*>(allocated(av_mallocz(decoder.subtitle_header_size + 1)));
    encoder.subtitle_header_size = decoder.subtitle_header_size;
    std::copy_n(decoder.subtitle_header, decoder.subtitle_header_size, encoder.subtitle_header);
  });
}

class ConvertedSubtitles : public Track {
 public:
  ConvertedSubtitles(const TrackSource& source, Muxer& muxer)
      : muxer_(muxer),
        name_(describe(source.stream)),
        origin_(ticks(source.cut.start.value_or(0), millisecond)),
        end_(ticks(source.cut.end, millisecond) - origin_),
        decoder_(open_text_decoder(source.stream)),
        encoder_(open_text_encoder(*decoder_, muxer)),
        stream_(muxer.add_stream(*encoder_)) {}

  void take(AVPacket& packet) override {
    AVSubtitle subtitle{};
    int found = 0;
    QuietLog::take();
    const int status = avcodec_decode_subtitle2(decoder_.get(), &subtitle, &found, &packet);
    const std::unique_ptr<AVSubtitle, void (*)(AVSubtitle*)> owner(&subtitle, avsubtitle_free);
    if (status < 0) return warn_of_loss(status);
    if (found == 0 || subtitle.pts == AV_NOPTS_VALUE) return;
    const std::int64_t time = av_rescale_q(subtitle.pts, microsecond, millisecond) - origin_;
    const std::int64_t start = time + subtitle.start_display_time;
    for (Cue& cue : showing_) {
      if (cue.is_open) cue.end = std::min(cue.end, start);
    }
    write_until(start);
    const bool is_open = subtitle.end_display_time == 0 || subtitle.end_display_time == UINT32_MAX;
    for (const AVSubtitleRect* part : std::span(subtitle.rects, subtitle.num_rects)) {
      if (part->ass == nullptr) continue;
      Cue cue = cue_of(part->ass);
      cue.start = std::max<std::int64_t>(start, 0);
      cue.end = std::min(is_open ? start + usual_milliseconds : time + subtitle.end_display_time, end_);
      cue.is_open = is_open;
      if (cue.start >= cue.end || cue.text.empty()) continue;
      muxer_.is_quicktime() || is_open ? showing_.push_back(std::move(cue)) : write(cue);
    }
  }

  void finish() override { write_until(end_); }

 private:
  // MP4 shows one sample at a time, so cues that overlap become one sample for as long as they do.
  void write_until(std::int64_t time) {
    for (;;) {
      std::erase_if(showing_, [](const Cue& cue) { return cue.start >= cue.end; });
      if (showing_.empty() || showing_.front().start >= time) return;
      Cue all = showing_.front();
      all.end = std::min(time, std::ranges::min(showing_, {}, &Cue::end).end);
      for (const Cue& cue : std::span(showing_).subspan(1)) all.text += "{\\r}\\N" + cue.text;
      write(all);
      for (Cue& cue : showing_) cue.start = std::max(cue.start, all.end);
    }
  }

  void write(const Cue& cue) {
    std::string line = cue.fields + cue.text;
    AVSubtitleRect part{};
    part.type = SUBTITLE_ASS;
    part.ass = line.data();
    AVSubtitleRect* parts = &part;
    AVSubtitle subtitle{};
    subtitle.num_rects = 1;
    subtitle.rects = &parts;
    const Owned<AVPacket> packet = own(av_packet_alloc());
    // Markup can be several times as long as the tags that it stands for.
    if (av_new_packet(packet.get(), static_cast<int>(16 * line.size() + 1024)) < 0) throw std::bad_alloc();
    const int size = avcodec_encode_subtitle(encoder_.get(), packet->data, packet->size, &subtitle);
    if (size < 0) return warn_of_loss(size);
    if (size == 0) return;
    av_shrink_packet(packet.get(), size);
    packet->pts = packet->dts = cue.start;
    packet->duration = cue.end - cue.start;
    packet->flags |= AV_PKT_FLAG_KEY;
    muxer_.write(*packet, millisecond, stream_);
  }

  void warn_of_loss(int status) {
    const std::string cause = cause_of(status);
    if (!std::exchange(warned_, true))
      muxer_.warn(fmt::format("some lines of {} are left out: {}", name_, cause), io::Loss::some);
  }

  Muxer& muxer_;
  std::string name_;
  std::int64_t origin_;
  std::int64_t end_;
  Owned<AVCodecContext> decoder_;
  Owned<AVCodecContext> encoder_;
  const AVStream& stream_;
  /// What is left to write of the cues so far.
  std::vector<Cue> showing_;
  bool warned_ = false;
};

}  // namespace

std::unique_ptr<Track> convert_subtitles(const TrackSource& source, Muxer& muxer) {
  return std::make_unique<ConvertedSubtitles>(source, muxer);
}

}  // namespace pixkiln::ffmpeg
