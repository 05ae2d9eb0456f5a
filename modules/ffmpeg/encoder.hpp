// Encodes frames by their number at a constant rate, which every codec takes, and gives the packets their
// true times afterwards.
#pragma once

#include <deque>

#include "modules/ffmpeg/pictures.hpp"

namespace pixkiln::ffmpeg {

/// In the output stream's time base.
struct Ticks {
  std::int64_t time = 0;
  std::int64_t duration = 0;
};

class Encoder {
 public:
  using PacketSink = std::function<void(AVPacket&)>;

  /// Throws ArgumentError for a codec, option or format that does not exist or does not fit.
  Encoder(std::string output_name, const AVOutputFormat& container, const VideoOptions& options);

  /// The same samples, laid out as the encoder takes them.
  [[nodiscard]] std::optional<PixelFormat> layout_for(PixelFormat samples) const;
  [[nodiscard]] PixelFormat nearest_format(const FrameFormat& frames) const;
  [[nodiscard]] AVCodecID codec() const { return codec_.id; }
  /// Throws ArgumentError for an unknown option in a list such as `x264-params`.
  void open(const VideoFormat& format, const PassedTags& tags);
  /// Instead of open(), to find such an option before any work.
  void try_own_options();
  [[nodiscard]] const AVCodecContext& context() const { return *context_; }
  [[nodiscard]] bool carries_captions() const;

  void encode(std::span<const PixelView> planes, Ticks ticks, std::span<const std::uint8_t> captions,
              const PacketSink& sink);
  void finish(const PacketSink& sink) { send(nullptr, sink); }

 private:
  [[nodiscard]] bool takes(PixelFormat format) const;
  [[nodiscard]] bool takes(AVPixelFormat format) const;
  void send(const AVFrame* frame, const PacketSink& sink);
  [[nodiscard]] Ticks ticks_of(std::int64_t number) const;

  std::string name_;
  const AVCodec& codec_;
  std::map<std::string, std::string> options_;
  std::string refused_option_;
  LogListener listener_;
  Owned<AVCodecContext> context_;
  /// Of the frames that a packet may yet refer to, from number `oldest_` on.
  std::deque<Ticks> ticks_;
  std::int64_t oldest_ = 0;
};

}  // namespace pixkiln::ffmpeg
