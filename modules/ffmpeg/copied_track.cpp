// Packets that go from container to container as they are, apart from their times.
extern "C" {
#include <libavutil/intreadwrite.h>
}

#include "modules/ffmpeg/descriptions.hpp"
#include "modules/ffmpeg/track.hpp"

namespace pixkiln::ffmpeg {
namespace {

// A decoder needs some sound before the first that is heard: 80 ms for Opus, and one packet for AAC.
constexpr double lead_in_seconds = 0.1;

class CopiedTrack : public Track {
 public:
  CopiedTrack(const TrackSource& source, Muxer& muxer)
      : muxer_(muxer),
        tick_(source.stream.time_base),
        cuts_start_(source.cut.start.has_value()),
        origin_(source.cut.start.value_or(0)),
        end_(source.cut.end - origin_),
        broken_end_(source.facts.broken_end),
        stream_(muxer.add_stream(*source.stream.codecpar, tick_)),
        codec_(*stream_.codecpar) {
    copy_side_data(source.stream, stream_, [](AVPacketSideDataType) { return true; });
    // Finer than Matroska's milliseconds, so that a cut falls on a sample.
    counting_ = codec_.sample_rate > 0 ? AVRational{1, codec_.sample_rate} : tick_;
  }

  void take(AVPacket& packet) override {
    if (packet.pts == AV_NOPTS_VALUE) packet.pts = packet.dts;
    if (packet.pts == broken_end_) return;
    av_packet_rescale_ts(&packet, tick_, counting_);
    packet.pts = packet.pts != AV_NOPTS_VALUE ? packet.pts - ticks(origin_, counting_) : next_;
    packet.dts = packet.pts;
    next_ = packet.pts + packet.duration;
    if (packet.pts >= ticks(end_, counting_)) return;
    const bool is_kept = codec_.codec_type == AVMEDIA_TYPE_SUBTITLE ? cut_subtitle(packet)
                         : is_pcm(codec_.codec_id)                  ? cut_samples(packet)
                                                                    : cut_sound(packet);
    if (is_kept) muxer_.write(packet, counting_, stream_);
  }

 private:
  bool cut_subtitle(AVPacket& packet) const {
    std::int64_t end = packet.pts + packet.duration;
    if (cuts_start_ && packet.pts < 0 && end <= 0) return false;
    if (cuts_start_) packet.pts = std::max<std::int64_t>(packet.pts, 0);
    end = std::min(end, ticks(end_, counting_));
    packet.duration = end - packet.pts;
    return true;
  }

  bool cut_samples(AVPacket& packet) const {
    const int sample_bytes = av_get_bits_per_sample(codec_.codec_id) / 8 * codec_.ch_layout.nb_channels;
    if (sample_bytes == 0) return true;
    const std::int64_t first = std::max<std::int64_t>(-packet.pts, 0);
    const std::int64_t last =
        std::min<std::int64_t>(packet.size / sample_bytes, ticks(end_, counting_) - packet.pts);
    if (first >= last) return false;
    packet.data += first * sample_bytes;
    packet.size = static_cast<int>(last - first) * sample_bytes;
    packet.pts += first;
    packet.duration = last - first;
    return true;
  }

  // MP4 hides what lies before 0. Matroska would play it, and start the picture that much later.
  bool cut_sound(AVPacket& packet) const {
    const bool is_lead_in =
        packet.pts >= -ticks(lead_in_seconds, counting_) || packet.pts + 2 * packet.duration > 0;
    const bool is_hidden = (packet.flags & AV_PKT_FLAG_DISCARD) != 0;
    if (cuts_start_ && packet.pts < 0 && !(muxer_.is_quicktime() && is_lead_in)) return false;
    if (is_hidden && !is_lead_in && !muxer_.is_quicktime()) return false;
    const std::int64_t excess = packet.pts + packet.duration - ticks(end_, counting_);
    if (excess <= 0) return true;
    if (muxer_.is_quicktime()) {
      packet.duration -= excess;
    } else {
      // The samples to leave out at the packet's start and at its end, and two bytes that say why.
      constexpr std::size_t size = 10;
      std::uint8_t* counts = allocated(av_packet_new_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, size));
      std::fill_n(counts, size, 0);
      AV_WL32(counts + 4, excess);
    }
    return true;
  }

  Muxer& muxer_;
  AVRational tick_;
  AVRational counting_{};
  bool cuts_start_;
  double origin_;
  /// In the output's time.
  double end_;
  std::optional<std::int64_t> broken_end_;
  AVStream& stream_;
  const AVCodecParameters& codec_;
  std::int64_t next_ = 0;
};

}  // namespace

std::unique_ptr<Track> copy_track(const TrackSource& source, Muxer& muxer) {
  return std::make_unique<CopiedTrack>(source, muxer);
}

}  // namespace pixkiln::ffmpeg
