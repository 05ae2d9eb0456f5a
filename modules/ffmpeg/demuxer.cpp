#include "modules/ffmpeg/demuxer.hpp"

#include <algorithm>
#include <utility>

#include "modules/ffmpeg/file_ends.hpp"

namespace pixkiln::ffmpeg {
namespace {

// Sound that starts this little before the picture is an encoder's lead-in, and not the clip's start.
constexpr double longest_lead_in = 0.1;
// A subtitle that shows at a cut began before it, and an index does not say when.
constexpr double longest_subtitle = 120;
// How far apart in time a file may store the picture and its sound.
constexpr double usual_interleaving = 2;
constexpr double widest_interleaving = 30;
// A longer run of packets without a key frame is decoded rather than held.
constexpr std::int64_t most_held_bytes = 64 << 20;

io::ByteSource& rewound(io::ByteSource& source) {
  if (source.size()) source.seek(0);
  return source;
}

double time_of(const AVPacket& packet, const AVStream& stream) {
  const std::int64_t stamp = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
  return stamp != AV_NOPTS_VALUE ? seconds(stamp, stream.time_base) : io::endless;
}

}  // namespace

Demuxer::Demuxer(const io::ContainerInput& input, io::Notice notice)
    : source_(rewound(input.source)),
      input_(input),
      notice_(std::move(notice)),
      listener_([this](int level, std::string_view message) {
        if (level > AV_LOG_ERROR || !complaint_.empty()) return;
        complaint_ = message;
        complaint_at_ = avio_tell(stream_.get());
      }),
      is_cut_avi_(is_cut_avi(source_)),
      stream_(custom_stream(this, read_bytes, nullptr, source_.size() ? seek_bytes : nullptr)) {
  // FFmpeg would trust what is left of the index at the end, and give only the frames that this lists.
  if (is_cut_avi_) stream_->seekable = 0;
  open();
  check_stated_sizes();
  const int status = avformat_find_stream_info(format_.get(), nullptr);
  rethrow_failure();
  check(status, source_.name(), "read its streams");
  check_stated_sizes();
  for (AVStream* stream : streams_of(*format_)) {
    const bool is_cover = (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    if (video_ == nullptr && stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover) video_ = stream;
  }
  if (video_ == nullptr) throw FileError(fmt::format("{}: there is no video stream in it", source_.name()));
  clock_.emplace(*format_);
  find_start_time();
  may_be_stopped_ = av_match_name(format_->iformat->name, "mpegts,mpeg") != 0;
}

void Demuxer::find_start_time() {
  start_time_ = seconds(clock_->start(), microsecond);
  if (format_->start_time == AV_NOPTS_VALUE || video_->start_time == AV_NOPTS_VALUE) return;
  const double picture = seconds(video_->start_time, video_->time_base) -
                         (clock_may_jump(*format_) ? seconds(format_->start_time, microsecond) : 0);
  if (picture > start_time_ && picture < start_time_ + longest_lead_in) start_time_ = picture;
}

bool Demuxer::is_dv_sound(const AVStream& stream) const {
  // An AVI may also keep the sound as a stream of its own, which then has a tag.
  return stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO && stream.codecpar->codec_tag == 0 &&
         video_->codecpar->codec_id == AV_CODEC_ID_DVVIDEO &&
         av_match_name(format_->iformat->name, "dv,avi") != 0;
}

void Demuxer::open() {
  const auto refuse = [&](std::string_view cause) {
    rethrow_failure();
    throw FileError(fmt::format("{}: this is not a clip that can be read ({}). For bare frames give {}",
                                source_.name(), cause, input_.names.raw));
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
  for (const AVStream* stream : streams_of(*format_)) {
    if ((stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
      check_size(stream->codecpar->width, stream->codecpar->height);
  }
}

void Demuxer::report_damage(std::string_view cause) {
  const std::string words = fmt::format("{}: the file is damaged or cut short near {:.2f} s: {}",
                                        source_.name(), seconds(clock_->furthest(), microsecond), cause);
  if (!input_.allow_damage)
    throw FileError(fmt::format("{}; {} takes what can be read", words, input_.names.allow_damage));
  if (!std::exchange(damaged_, true)) notice_(words + "; frames are patched or left out", io::Loss::some);
}

void Demuxer::found_damage(std::string_view cause) {
  const double time = seconds(clock_->reached(video_->index), microsecond) - start_time_;
  if (time >= input_.reading.from - widest_interleaving && time <= input_.reading.until) report_damage(cause);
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

bool Demuxer::read_video() {
  while (!ended_) {
    const std::scoped_lock lock(mutex_);
    Owned<AVPacket> packet = own(av_packet_alloc());
    QuietLog::take();
    const int status = av_read_frame(format_.get(), packet.get());
    rethrow_failure();
    ended_ = status < 0;
    if (status == AVERROR_EOF) {
      check_whole();
    } else if (status < 0 && input_.allow_damage) {
      found_damage(cause_of(status));
    } else if (status < 0) {
      check(status, source_.name(),
            source_.size() ? "read on, so it is damaged or cut short"
                           : "read on; an MP4 may need to be a file, not a pipe");
    } else if (packet->stream_index == video_->index) {
      check_packet(*packet);
      latest_frame_ = {packet->pts, packet->duration};
      clock_->adjust(*packet, *video_);
      held_.push_back(std::move(packet));
      return true;
    } else {
      check_packet(*packet);
      pass_on(std::move(packet));
    }
  }
  return false;
}

void Demuxer::pass_on(Owned<AVPacket> packet) {
  const AVStream& stream = *format_->streams[packet->stream_index];
  // FFmpeg counts this sound's bytes, which goes wrong after a seek, a dropout or a change of rate.
  if (is_dv_sound(stream) && latest_frame_.time != AV_NOPTS_VALUE) {
    packet->pts = packet->dts = av_rescale_q(latest_frame_.time, video_->time_base, stream.time_base);
    packet->duration = av_rescale_q(latest_frame_.duration, video_->time_base, stream.time_base);
  }
  clock_->adjust(*packet, stream);
  if (time_of(*packet, stream) + seconds(packet->duration, stream.time_base) < others_from_) return;
  sink_ ? sink_(*packet) : early_packets_.push_back(std::move(packet));
}

Owned<AVPacket> Demuxer::next() {
  // One more, to know which is the last.
  const std::size_t wanted = may_be_stopped_ ? 2 : 1;
  while (held_.size() < wanted && read_video()) continue;
  if (held_.empty()) return nullptr;
  Owned<AVPacket> packet = std::move(held_.front());
  held_.pop_front();
  return packet;
}

bool Demuxer::skip_to(double time, double others_from, bool by_index) {
  others_from_ = others_from;
  const bool has_subtitles = std::ranges::any_of(streams_of(*format_), [](const AVStream* stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
  });
  const double target =
      time - (has_subtitles && input_.reading.tracks ? longest_subtitle : usual_interleaving);
  bool skipped = false;
  // Without timestamps that rise throughout, a seek could land anywhere.
  const bool has_index = (format_->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) == 0;
  if (by_index && has_index && stream_->seekable != 0 && target > start_time_) {
    skipped = av_seek_frame(format_.get(), video_->index, ticks(target, video_->time_base),
                            AVSEEK_FLAG_BACKWARD) >= 0;
    rethrow_failure();
    complaint_.clear();
  }
  for (std::int64_t bytes = 0; bytes < most_held_bytes && read_video();) {
    const AVPacket& packet = *held_.back();
    if (time_of(packet, *video_) > time) break;
    if ((packet.flags & AV_PKT_FLAG_KEY) != 0 && held_.size() > 1) {
      held_.erase(held_.begin(), held_.end() - 1);
      skipped = true;
      bytes = 0;
    }
    bytes += packet.size;
  }
  return skipped;
}

void Demuxer::read_on_to(double time, const std::vector<int>& streams) {
  const auto has_passed = [&](int stream, double by) {
    return seconds(clock_->reached(stream), microsecond) >= time + by;
  };
  const auto has_all = [&] {
    return has_passed(video_->index, usual_interleaving) &&
           std::ranges::all_of(streams, [&](int stream) { return has_passed(stream, 0); });
  };
  while (!has_all() && !has_passed(video_->index, widest_interleaving) && read_video()) held_.clear();
}

void Demuxer::check_packet(const AVPacket& packet) {
  // A complaint that no packet follows may be of harmless bytes after the end.
  if (!complaint_.empty() && packet.pos >= complaint_at_) found_damage(std::exchange(complaint_, {}));
  // Broadcast streams have this flag wherever recordings were joined, so there the decoder judges.
  if ((packet.flags & AV_PKT_FLAG_CORRUPT) != 0 && !clock_may_jump(*format_))
    found_damage("a packet is incomplete");
}

int Demuxer::transport_unit() const {
  std::int64_t unit = 0;
  av_opt_get_int(format_.get(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &unit);
  return static_cast<int>(unit);
}

bool Demuxer::seems_stopped_inside_frame() {
  return stops_inside_frame(source_, transport_unit(), video_->id);
}

void Demuxer::check_cut_avi() {
  const double reached = seconds(clock_->reached(video_->index), microsecond);
  const double stated = seconds(video_->nb_frames, video_->time_base);
  if (reached < stated - av_q2d(video_->time_base) / 2)
    return found_damage(fmt::format("it ends at {:.2f} s of {:.2f}", reached, stated));
  notice_(source_.name() + ": the file is cut short after its last frame, so it was read without its index",
          io::Loss::none);
}

void Demuxer::check_whole() {
  const std::int64_t furthest = clock_->furthest();
  if (seconds(furthest, microsecond) - start_time_ > input_.reading.until) return;
  if (is_cut_avi_) return check_cut_avi();
  if (const int unit = transport_unit(); unit > 0 && source_.size().value_or(source_.position()) % unit != 0)
    return found_damage("it ends inside a packet");
  const bool declared =
      format_->duration > 0 && format_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
  // A last packet may have no duration, and decoding times run ahead.
  const bool is_short = declared && furthest < format_->duration - AV_TIME_BASE;
  const std::string ending =
      is_short ? fmt::format("it ends at {:.2f} s of {:.2f}", seconds(furthest, microsecond),
                             seconds(format_->duration, microsecond))
               : complaint_;
  if (!complaint_.empty() && furthest < format_->duration) return found_damage(ending);
  if (!ending.empty())
    notice_(fmt::format("{}: the file may be cut short: {}", source_.name(), ending), io::Loss::none);
}

void Demuxer::divert(const std::function<PacketSink()>& prepare) {
  const std::scoped_lock lock(mutex_);
  sink_ = prepare();
  for (const Owned<AVPacket>& packet : early_packets_) sink_(*packet);
  early_packets_.clear();
}

}  // namespace pixkiln::ffmpeg
