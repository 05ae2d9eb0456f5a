// Sound that is decoded, evened out and encoded again.
#include <utility>

#include "modules/ffmpeg/steady_sound.hpp"
#include "modules/ffmpeg/track.hpp"

namespace pixkiln::ffmpeg {
namespace {

constexpr int browsers_rate = 48000;
constexpr int browsers_channels = 6;

int choose_rate(int wanted, const std::vector<int>& offered) {
  if (offered.empty()) return wanted;
  // The lowest that loses nothing, or else the highest.
  return std::ranges::min(offered, {},
                          [&](int rate) { return std::pair(rate < wanted, std::abs(rate - wanted)); });
}

AVChannelLayout choose_layout(const AVChannelLayout& wanted, const AVCodec& encoder, int most_channels) {
  std::vector<AVChannelLayout> offered = sound_formats_of(encoder).layouts;
  // These two can describe other layouts, but few players understand that.
  if (encoder.id == AV_CODEC_ID_AAC || encoder.id == AV_CODEC_ID_OPUS) {
    offered.clear();
    for (const std::uint64_t speakers : std::initializer_list<std::uint64_t>{
             AV_CH_LAYOUT_MONO, AV_CH_LAYOUT_STEREO, AV_CH_LAYOUT_5POINT1_BACK, AV_CH_LAYOUT_7POINT1})
      av_channel_layout_from_mask(&offered.emplace_back(), speakers);
  }
  std::erase_if(offered, [&](const AVChannelLayout& each) { return each.nb_channels > most_channels; });
  if (offered.empty()) return wanted;
  return std::ranges::min(offered, {}, [&](const AVChannelLayout& each) {
    return std::tuple(each.nb_channels < wanted.nb_channels, std::abs(each.nb_channels - wanted.nb_channels),
                      av_channel_layout_compare(&each, &wanted) != 0);
  });
}

bool has_property(AVCodecID codec, int property) {
  const AVCodecDescriptor* described = avcodec_descriptor_get(codec);
  return described != nullptr && (described->props & property) != 0;
}

AVSampleFormat choose_samples(const AVCodec& encoder, const AVCodecParameters& input,
                              AVSampleFormat decoded) {
  const std::vector<AVSampleFormat> offered = sound_formats_of(encoder).samples;
  if (offered.empty()) return decoded;
  // A lossy codec's floats hold no more than 16 bits do, and would double the size of a lossless one.
  const bool is_shallow =
      av_get_bytes_per_sample(decoded) <= 2 || !has_property(input.codec_id, AV_CODEC_PROP_LOSSLESS);
  const int bytes = is_shallow && !has_property(encoder.id, AV_CODEC_PROP_LOSSY) ? 2 : 4;
  return std::ranges::min(
      offered, {}, [&](AVSampleFormat each) { return std::abs(av_get_bytes_per_sample(each) - bytes); });
}

// Rates at which listeners can hardly tell the result from its source. 0 is the encoder's own choice.
std::int64_t choose_bit_rate(AVCodecID codec, int channels) {
  if (codec == AV_CODEC_ID_OPUS) return channels * (channels <= 2 ? 64'000 : 48'000);
  if (codec == AV_CODEC_ID_AAC || codec == AV_CODEC_ID_MP3)
    return channels * (channels <= 2 ? 96'000 : 64'000);
  return 0;
}

Owned<AVCodecContext> open_encoder(const AVCodec& encoder, const AVCodecParameters& input,
                                   const SoundFormat& widest, bool for_browsers) {
  Owned<AVCodecContext> context = own(avcodec_alloc_context3(&encoder));
  context->sample_rate = choose_rate(for_browsers ? std::min(widest.rate, browsers_rate) : widest.rate,
                                     sound_formats_of(encoder).rates);
  context->ch_layout = choose_layout(widest.layout(), encoder, for_browsers ? browsers_channels : INT_MAX);
  context->sample_fmt = choose_samples(encoder, input, widest.samples);
  context->time_base = {1, context->sample_rate};
  if (const std::int64_t rate = choose_bit_rate(encoder.id, context->ch_layout.nb_channels); rate > 0)
    context->bit_rate = rate;
  context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  if (widest.layout().order == AV_CHANNEL_ORDER_UNSPEC && context->ch_layout.nb_channels != widest.channels)
    throw FileError(fmt::format("{} cannot take its {} channels", encoder.name, widest.channels));
  QuietLog::take();
  if (const int status = avcodec_open2(context.get(), &encoder, nullptr); status < 0)
    throw FileError(fmt::format("{} cannot encode it: {}", encoder.name, cause_of(status)));
  return context;
}

SoundFormat widest_format(const TrackSource& source) {
  if (!source.facts.widest) throw FileError("none of it can be decoded");
  return *source.facts.widest;
}

double slack_of(AVCodecID codec) {
  // A packet's timestamp is that of the first whole block in it, which may start up to 7 ms later.
  if (codec == AV_CODEC_ID_PCM_DVD) return 0.016;
  // The blocks of these codecs differ in length, and their timestamps are often a block off.
  const bool is_unsteady = codec == AV_CODEC_ID_VORBIS || codec == AV_CODEC_ID_COOK ||
                           std::string_view(avcodec_get_name(codec)).starts_with("wma");
  return is_unsteady ? 0.1 : 0;
}

class EncodedSound : public Track {
 public:
  EncodedSound(const TrackSource& source, const AVCodec& encoder, bool for_browsers, Muxer& muxer)
      : muxer_(muxer),
        name_(describe(source.stream)),
        origin_(source.cut.start.value_or(0)),
        decoder_(source.stream, source.in_dv),
        encoder_(open_encoder(encoder, *source.stream.codecpar, widest_format(source), for_browsers)),
        steady_(output_format(), encoder_->frame_size > 0 ? encoder_->frame_size : usual_frame_size,
                {source.cut.first_frame - origin_, source.cut.end - origin_,
                 slack_of(source.stream.codecpar->codec_id)},
                [this](AVFrame& frame) { encode(&frame); }),
        stream_(muxer.add_stream(*encoder_)) {}

  void take(AVPacket& packet) override {
    const bool whole =
        decoder_.decode(&packet, [this](const AVFrame& frame, auto time) { add(frame, time); });
    // A recording's first and last packets are often incomplete, so only one between good ones counts.
    if (whole && damaged_ && !std::exchange(warned_of_damage_, true)) {
      muxer_.warn(fmt::format("{} is damaged near {:.2f} s; what cannot be decoded is silent", name_, time_),
                  io::Loss::some);
    }
    damaged_ = !whole && past_start_;
    past_start_ = past_start_ || (whole && time_ >= origin_);
    has_bad_packets_ = has_bad_packets_ || !whole;
  }

  void finish() override {
    decoder_.decode(nullptr, [this](const AVFrame& frame, auto time) { add(frame, time); });
    if (has_bad_packets_ && !has_frames_) {
      throw FileError(fmt::format("{}: none of {} can be decoded; {} writes the clip without sound",
                                  muxer_.name(), name_, muxer_.options().no_audio));
    }
    steady_.finish();
    encode(nullptr);
  }

 private:
  static constexpr int usual_frame_size = 1024;

  [[nodiscard]] SoundFormat output_format() const {
    const AVChannelLayout& layout = encoder_->ch_layout;
    return {encoder_->sample_rate, layout.nb_channels,
            layout.order == AV_CHANNEL_ORDER_NATIVE ? layout.u.mask : 0, encoder_->sample_fmt};
  }

  void add(const AVFrame& frame, std::optional<double> time) {
    has_frames_ = true;
    time_ = time.value_or(time_);
    if (frame.ch_layout.nb_channels > encoder_->ch_layout.nb_channels &&
        !std::exchange(warned_of_mix_, true)) {
      muxer_.warn(fmt::format("{} is mixed from {} down to {}", name_, name_of(frame.ch_layout),
                              name_of(encoder_->ch_layout)),
                  io::Loss::some);
    }
    steady_.add(frame, time ? std::optional(*time - origin_) : std::nullopt);
  }

  void encode(const AVFrame* frame) {
    const std::string action = "encode " + name_;
    check(avcodec_send_frame(encoder_.get(), frame), muxer_.name(), action);
    const Owned<AVPacket> packet = own(av_packet_alloc());
    for (;;) {
      const int status = avcodec_receive_packet(encoder_.get(), packet.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      check(status, muxer_.name(), action);
      muxer_.write(*packet, encoder_->time_base, stream_);
    }
  }

  Muxer& muxer_;
  std::string name_;
  double origin_;
  SoundDecoder decoder_;
  Owned<AVCodecContext> encoder_;
  SteadySound steady_;
  const AVStream& stream_;
  /// Of the last frame, in the input.
  double time_ = 0;
  bool has_bad_packets_ = false;
  bool has_frames_ = false;
  bool past_start_ = false;
  bool damaged_ = false;
  bool warned_of_damage_ = false;
  bool warned_of_mix_ = false;
};

}  // namespace

std::unique_ptr<Track> encode_sound(const TrackSource& source, const AVCodec& encoder, bool for_browsers,
                                    Muxer& muxer) {
  return std::make_unique<EncodedSound>(source, encoder, for_browsers, muxer);
}

}  // namespace pixkiln::ffmpeg
