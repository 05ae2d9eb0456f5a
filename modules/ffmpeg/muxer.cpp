#include "modules/ffmpeg/muxer.hpp"

#include <unistd.h>

namespace pixkiln::ffmpeg {
namespace {

int write_to_file(void* file, WrittenBytes bytes, int size) {
  const auto count = static_cast<std::size_t>(size);
  return std::fwrite(bytes, 1, count, static_cast<std::FILE*>(file)) == count ? size : AVERROR(errno);
}

std::int64_t seek_in_file(void* file, std::int64_t offset, int whence) {
  if (whence == AVSEEK_SIZE) return AVERROR(ENOSYS);
  return fseeko(static_cast<std::FILE*>(file), offset, whence) == 0 ? ftello(static_cast<std::FILE*>(file))
                                                                    : AVERROR(errno);
}

AVStream& add_copy(AVFormatContext& output, const AVCodecParameters& codec, AVRational time_base) {
  AVStream& stream = *allocated(avformat_new_stream(&output, nullptr));
  if (avcodec_parameters_copy(stream.codecpar, &codec) < 0) throw std::bad_alloc();
  // Each container has its own tags for a codec.
  stream.codecpar->codec_tag = 0;
  // MP4 counts sound in samples.
  stream.time_base = codec.sample_rate > 0 ? AVRational{1, codec.sample_rate} : time_base;
  // MP4 must say which speaker each channel of PCM is for, and Matroska, AVI and many WAV files do not.
  if (std::string_view(output.oformat->name) == "mp4" && is_pcm(codec.codec_id) &&
      codec.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
    av_channel_layout_default(&stream.codecpar->ch_layout, codec.ch_layout.nb_channels);
  return stream;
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

}  // namespace

bool is_pcm(AVCodecID codec) {
  // The PCM of discs has a header in each packet, and no fixed size of a sample.
  return std::string_view(avcodec_get_name(codec)).starts_with("pcm_") && av_get_bits_per_sample(codec) > 0;
}

Owned<AVFormatContext> new_output(const std::string& muxer) {
  AVFormatContext* output = nullptr;
  check(avformat_alloc_output_context2(&output, nullptr, muxer.c_str(), nullptr), muxer,
        "be written by this FFmpeg");
  // FLAC in MP4, and HDR metadata there, are standard by now and still behind this switch.
  output->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
  return own(output);
}

bool can_hold(const std::string& muxer, const AVCodecParameters& codec) {
  const QuietLog quiet;
  const Owned<AVIOContext> nowhere = custom_stream(
      nullptr, nullptr, [](void*, WrittenBytes, int size) { return size; },
      [](void*, std::int64_t offset, int) { return offset; });
  const Owned<AVFormatContext> trial = new_output(muxer);
  trial->pb = nowhere.get();
  add_copy(*trial, codec, {1, 1000});
  bool holds = avformat_write_header(trial.get(), nullptr) >= 0;
  if (holds && muxer == "mp4" && is_pcm(codec.codec_id)) holds = can_finish_pcm(*trial);
  QuietLog::take();
  return holds;
}

Muxer::Muxer(io::ContainerOutput file, io::Notice notice)
    : file_(std::move(file)),
      notice_(std::move(notice)),
      stream_(custom_stream(file_.stream, nullptr, write_to_file,
                            ftello(file_.stream) >= 0 ? seek_in_file : nullptr)),
      reading_back_(custom_stream(this, read_back, nullptr, seek_back)),
      format_(new_output(file_.muxer)) {
  format_->pb = stream_.get();
  format_->opaque = this;
  format_->io_open = open_again;
  format_->io_close2 = [](AVFormatContext*, AVIOContext*) { return 0; };
}

// The file has no name yet by which FFmpeg could open it.
int Muxer::open_again(AVFormatContext* format, AVIOContext** stream, const char* /*name*/, int flags,
                      AVDictionary** /*options*/) {
  if (flags != AVIO_FLAG_READ) return AVERROR(ENOSYS);
  *stream = static_cast<Muxer*>(format->opaque)->reading_back_.get();
  return 0;
}

int Muxer::read_back(void* self, std::uint8_t* bytes, int size) {
  Muxer& own = *static_cast<Muxer*>(self);
  if (std::fflush(own.file_.stream) != 0) return AVERROR(errno);
  const ssize_t count = pread(fileno(own.file_.stream), bytes, size, own.read_back_position_);
  if (count <= 0) return count == 0 ? AVERROR_EOF : AVERROR(errno);
  own.read_back_position_ += count;
  return static_cast<int>(count);
}

std::int64_t Muxer::seek_back(void* self, std::int64_t offset, int whence) {
  if (whence != SEEK_SET) return AVERROR(ENOSYS);
  return static_cast<Muxer*>(self)->read_back_position_ = offset;
}

void Muxer::warn(std::string_view words, io::Loss loss) const {
  notice_(fmt::format("{}: {}", name(), words), loss);
}

AVStream& Muxer::add_stream(const AVCodecParameters& codec, AVRational time_base) {
  return add_copy(*format_, codec, time_base);
}

AVStream& Muxer::add_stream(const AVCodecContext& encoder) {
  AVStream& stream = *allocated(avformat_new_stream(format_.get(), nullptr));
  check(avcodec_parameters_from_context(stream.codecpar, &encoder), name(), "describe a track");
  stream.time_base = encoder.time_base;
  return stream;
}

void Muxer::write_header(bool index_first) {
  const auto switch_on = [&](const char* flag) {
    check(av_opt_set(format_->priv_data, "movflags", flag, 0), name(), "write its header");
  };
  if (index_first) switch_on("+faststart");
  // A phone's tags, such as com.apple.quicktime.model, have no place in the usual list.
  if (is_quicktime() && av_dict_get(format_->metadata, "com.", nullptr, AV_DICT_IGNORE_SUFFIX) != nullptr)
    switch_on("+use_metadata_tags");
  check(avformat_write_header(format_.get(), nullptr), name(), "write its header");
}

void Muxer::write(AVPacket& packet) {
  const std::scoped_lock lock(mutex_);
  QuietLog::take();
  check(av_interleaved_write_frame(format_.get(), &packet), name(), "write");
}

void Muxer::write(AVPacket& packet, AVRational tick, const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  av_packet_rescale_ts(&packet, tick, stream.time_base);
  packet.stream_index = stream.index;
  packet.pos = -1;
  std::int64_t time = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
  if (time != AV_NOPTS_VALUE && !is_quicktime() && !matroska_writer_adds_opus_delay &&
      codec.codec_id == AV_CODEC_ID_OPUS)
    time += av_rescale_q(codec.initial_padding, {1, 48000}, stream.time_base);
  // Muxers refuse a time that is missing or goes back.
  const auto last = last_times_.find(stream.index);
  if (last != last_times_.end()) {
    if (time == AV_NOPTS_VALUE) time = last->second + packet.duration;
    time = std::max(time, last->second + (is_quicktime() ? 1 : 0));
  }
  last_times_[stream.index] = packet.pts = packet.dts = time != AV_NOPTS_VALUE ? time : 0;
  write(packet);
}

void Muxer::commit() {
  check(av_write_trailer(format_.get()), name(), "write");
  check(stream_->error, name(), "write");
  check(reading_back_->error, name(), "move its index to the front");
  file_.commit();
}

}  // namespace pixkiln::ffmpeg
