#include "modules/ffmpeg/demuxer.hpp"

#include <algorithm>
#include <utility>

namespace pixkiln::ffmpeg {
namespace {

constexpr AVRational microsecond{1, AV_TIME_BASE};

}  // namespace

Demuxer::Demuxer(const io::ContainerInput& input, io::Notice notice)
    : source_(input.source),
      input_(input),
      notice_(std::move(notice)),
      listener_([this](int level, std::string_view message) {
        if (level > AV_LOG_ERROR || !complaint_.empty()) return;
        complaint_ = message;
        complaint_at_ = avio_tell(stream_.get());
      }),
      stream_(custom_stream(this, read_bytes, nullptr, source_.size() ? seek_bytes : nullptr)) {
  open();
  check_stated_sizes();
  const int status = avformat_find_stream_info(format_.get(), nullptr);
  rethrow_failure();
  check(status, source_.name(), "read its streams");
  check_stated_sizes();
  for (AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
    const bool is_cover = (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    if (video_ == nullptr && stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover) video_ = stream;
  }
  if (video_ == nullptr) throw FileError(fmt::format("{}: there is no video stream in it", source_.name()));
  // A broadcast's clock starts anywhere.
  if ((format_->iformat->flags & AVFMT_TS_DISCONT) != 0 && format_->start_time != AV_NOPTS_VALUE)
    time_shift_ = -format_->start_time;
}

void Demuxer::open() {
  const auto refuse = [&](std::string_view cause) {
    rethrow_failure();
    throw FileError(fmt::format("{}: this is not a clip that can be read ({}). For bare frames give {}",
                                source_.name(), cause, input_.raw_option));
  };
  // Without the name, only the content counts.
  const AVInputFormat* kind = nullptr;
  if (av_probe_input_buffer2(stream_.get(), &kind, "", nullptr, 0, 0) < 0)
    refuse("no container starts like it");
  AVFormatContext* format = allocated(avformat_alloc_context());
  format->pb = stream_.get();
  format->flags |= AVFMT_FLAG_GENPTS;
  // A playlist may name other files, and nothing on a network.
  format->protocol_whitelist = av_strdup("file");
  const int status = avformat_open_input(&format, ("file:" + source_.name()).c_str(), kind, nullptr);
  if (status < 0) refuse(cause_of(status));
  format_.reset(format);
  format->opaque = &listener_;
}

void Demuxer::check_size(int width, int height) const {
  if (width > 0 && height > 0) input_.check_size(width, height);
}

void Demuxer::check_stated_sizes() const {
  for (const AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
    if ((stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
      check_size(stream->codecpar->width, stream->codecpar->height);
  }
}

void Demuxer::report_damage(std::string_view cause) {
  const std::string words = fmt::format("{}: the file is damaged or cut short near {:.2f} s: {}",
                                        source_.name(), 1e-6 * furthest_, cause);
  if (!input_.allow_damage)
    throw FileError(fmt::format("{}; {} takes what can be read", words, input_.allow_damage_flag));
  if (!std::exchange(damaged_, true)) notice_(words + "; frames are patched or left out", io::Loss::some);
}

int Demuxer::read_bytes(void* self, std::uint8_t* bytes, int size) {
  Demuxer& own = *static_cast<Demuxer*>(self);
  try {
    const std::size_t count = own.source_.read_some(std::as_writable_bytes(std::span(bytes, size)));
    return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
  } catch (...) {
    own.failure_ = std::current_exception();
    return AVERROR_EXIT;
  }
}

std::int64_t Demuxer::seek_bytes(void* self, std::int64_t offset, int whence) {
  io::ByteSource& source = static_cast<Demuxer*>(self)->source_;
  const std::int64_t size = source.size().value_or(0);
  if (whence == AVSEEK_SIZE) return size;
  offset += whence == SEEK_END ? size : whence == SEEK_CUR ? source.position() : 0;
  try {
    source.seek(offset);
    return offset;
  } catch (const FileError&) {
    return AVERROR(EINVAL);
  }
}

void Demuxer::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

Owned<AVPacket> Demuxer::next() {
  for (;;) {
    const std::scoped_lock lock(mutex_);
    Owned<AVPacket> packet = own(av_packet_alloc());
    QuietLog::take();
    const int status = av_read_frame(format_.get(), packet.get());
    rethrow_failure();
    if (status == AVERROR_EOF) {
      check_whole();
      return nullptr;
    }
    if (status < 0 && input_.allow_damage) {
      report_damage(cause_of(status));
      return nullptr;
    }
    check(status, source_.name(),
          source_.size() ? "read on, so it is damaged or cut short"
                         : "read on; an MP4 may need to be a file, not a pipe");
    check_packet(*packet);
    bridge_time_jumps(*packet);
    if (packet->stream_index == video_->index) return packet;
    sink_ ? sink_(*packet) : early_packets_.push_back(std::move(packet));
  }
}

// Where recordings were joined, all streams go on from where the furthest had come.
void Demuxer::bridge_time_jumps(AVPacket& packet) {
  const AVStream& stream = *format_->streams[packet.stream_index];
  const std::int64_t stamp = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
  if (stamp == AV_NOPTS_VALUE) return;
  const std::int64_t time = av_rescale_q(stamp, stream.time_base, microsecond);
  const AVMediaType kind = stream.codecpar->codec_type;
  if ((format_->iformat->flags & AVFMT_TS_DISCONT) != 0 && reached_.contains(stream.index) &&
      (kind == AVMEDIA_TYPE_VIDEO || kind == AVMEDIA_TYPE_AUDIO)) {
    const std::int64_t step = time + time_shift_ - reached_[stream.index];
    if (step < -AV_TIME_BASE / 2 || step > 10 * AV_TIME_BASE) time_shift_ = furthest_ - time;
  }
  reached_[stream.index] = time + time_shift_ + av_rescale_q(packet.duration, stream.time_base, microsecond);
  furthest_ = std::max(furthest_, reached_[stream.index]);
  for (std::int64_t* each : {&packet.pts, &packet.dts}) {
    if (*each != AV_NOPTS_VALUE) *each += av_rescale_q(time_shift_, microsecond, stream.time_base);
  }
}

void Demuxer::check_packet(const AVPacket& packet) {
  // A complaint that no packet follows may be of harmless bytes after the end.
  if (!complaint_.empty() && packet.pos >= complaint_at_) report_damage(complaint_);
  // Broadcast streams have this flag wherever recordings were joined, so there the decoder judges.
  if ((packet.flags & AV_PKT_FLAG_CORRUPT) != 0 && (format_->iformat->flags & AVFMT_TS_DISCONT) == 0)
    report_damage("a packet is incomplete");
}

void Demuxer::check_whole() {
  std::int64_t unit = 0;
  if (av_opt_get_int(format_.get(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &unit) >= 0 && unit > 0 &&
      source_.size().value_or(source_.position()) % unit != 0) {
    return report_damage("it ends inside a packet");
  }
  const bool declared =
      format_->duration > 0 && format_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
  // A last packet may have no duration, and decoding times run ahead.
  const bool is_short = declared && furthest_ < format_->duration - AV_TIME_BASE;
  const std::string ending =
      is_short ? fmt::format("it ends at {:.2f} s of {:.2f}", 1e-6 * furthest_, 1e-6 * format_->duration)
               : complaint_;
  if (!complaint_.empty() && furthest_ < format_->duration) return report_damage(ending);
  if (!ending.empty())
    notice_(fmt::format("{}: the file may be cut short: {}", source_.name(), ending), io::Loss::none);
}

void Demuxer::divert(const std::function<PacketSink()>& prepare) {
  const std::scoped_lock lock(mutex_);
  sink_ = prepare();
  for (const Owned<AVPacket>& packet : early_packets_) sink_(*packet);
  early_packets_.clear();
}

std::vector<const AVStream*> Demuxer::other_streams() const {
  std::vector<const AVStream*> streams;
  for (const AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
    // QuickTime's tracks of chapters and of the timecode, which arrive as chapters and metadata too.
    const bool repeats =
        stream->codecpar->codec_type == AVMEDIA_TYPE_DATA &&
        (stream->discard == AVDISCARD_ALL || stream->codecpar->codec_tag == MKTAG('t', 'm', 'c', 'd'));
    if (stream != video_ && !repeats) streams.push_back(stream);
  }
  return streams;
}

}  // namespace pixkiln::ffmpeg
