#include "modules/ffmpeg/sound_decoder.hpp"

#include <array>

namespace pixkiln::ffmpeg {
namespace {

SoundFormat sound_format(int rate, const AVChannelLayout& layout, int samples) {
  return {rate, layout.nb_channels, layout.order == AV_CHANNEL_ORDER_NATIVE ? layout.u.mask : 0,
          static_cast<AVSampleFormat>(samples)};
}

// FFmpeg does not tell when a tape's rate changes, but each packet lasts as long as its picture.
int dv_rate(int samples, double duration) {
  return std::ranges::min({32000, 44100, 48000}, {},
                          [&](int rate) { return std::abs(rate * duration - samples); });
}

}  // namespace

AVChannelLayout SoundFormat::layout() const {
  AVChannelLayout layout{};
  if (speakers == 0 || av_channel_layout_from_mask(&layout, speakers) < 0)
    av_channel_layout_default(&layout, channels);
  return layout;
}

SoundFormat sound_format_of(const AVFrame& frame) {
  return sound_format(frame.sample_rate, frame.ch_layout, frame.format);
}

SoundFormat sound_format_of(const AVCodecParameters& codec) {
  return sound_format(codec.sample_rate, codec.ch_layout, codec.format);
}

std::string name_of(const AVChannelLayout& layout) {
  std::array<char, 128> name{};
  av_channel_layout_describe(&layout, name.data(), name.size());
  return name.data();
}

SoundDecoder::SoundDecoder(const AVStream& stream, bool in_dv)
    : in_dv_(in_dv), frame_(own(av_frame_alloc())) {
  const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
  if (codec == nullptr) throw FileError("FFmpeg has no decoder for it");
  context_ = own(avcodec_alloc_context3(codec));
  if (avcodec_parameters_to_context(context_.get(), stream.codecpar) < 0) throw std::bad_alloc();
  context_->pkt_timebase = stream.time_base;
  QuietLog::take();
  if (const int status = avcodec_open2(context_.get(), codec, nullptr); status < 0)
    throw FileError("it cannot be decoded: " + cause_of(status));
}

bool SoundDecoder::decode(const AVPacket* packet, const FrameSink& sink) {
  // A decoder would take it for the end.
  if (packet != nullptr && packet->size == 0) return true;
  QuietLog::take();
  int status = avcodec_send_packet(context_.get(), packet);
  // Some decoders patch a frame, and only log that.
  bool whole = QuietLog::take().empty();
  while (status >= 0 && (status = avcodec_receive_frame(context_.get(), frame_.get())) >= 0) {
    if (in_dv_ && packet != nullptr && packet->duration > 0)
      frame_->sample_rate = dv_rate(frame_->nb_samples, seconds(packet->duration, context_->pkt_timebase));
    std::optional<double> time;
    if (frame_->pts != AV_NOPTS_VALUE) time = seconds(frame_->pts, context_->pkt_timebase);
    if (frame_->sample_rate > 0 && frame_->nb_samples > 0) sink(*frame_, time);
  }
  if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
  whole = whole && (status == AVERROR(EAGAIN) || status == AVERROR_EOF);
  QuietLog::take();
  return whole;
}

}  // namespace pixkiln::ffmpeg
