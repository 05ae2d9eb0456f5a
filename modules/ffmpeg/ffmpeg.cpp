#include "modules/ffmpeg/ffmpeg.hpp"

#include <array>
#include <mutex>
#include <utility>

#include "base/text.hpp"

namespace pixkiln::ffmpeg {
namespace {

std::mutex log_mutex;
int quiet_logs = 0;
thread_local std::string logged_error;

std::map<const void*, LogListener::Hear> log_listeners;

const void* opaque_of(void* source) {
  const AVClass* kind = source != nullptr ? *static_cast<const AVClass**>(source) : nullptr;
  if (kind == avcodec_get_class()) return static_cast<AVCodecContext*>(source)->opaque;
  return kind == avformat_get_class() ? static_cast<AVFormatContext*>(source)->opaque : nullptr;
}

void keep_error(void* source, int level, const char* format, va_list arguments) {
  if (level > AV_LOG_INFO) return;
  std::array<char, 512> line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  if (level <= AV_LOG_ERROR && logged_error.empty()) logged_error = trim(line.data());
  const std::scoped_lock lock(log_mutex);
  if (const auto found = log_listeners.find(opaque_of(source)); found != log_listeners.end())
    found->second(level, trim(line.data()));
}

}  // namespace

void Release::operator()(AVFormatContext* format) const {
  format->iformat != nullptr ? avformat_close_input(&format) : avformat_free_context(format);
}

void Release::operator()(AVIOContext* stream) const {
  av_freep(&stream->buffer);
  avio_context_free(&stream);
}

Owned<AVIOContext> custom_stream(void* self, Read read, Write write, Seek seek) {
  constexpr int buffer_bytes = 1 << 16;
  return own(avio_alloc_context(static_cast<std::uint8_t*>(allocated(av_malloc(buffer_bytes))), buffer_bytes,
                                write != nullptr ? 1 : 0, self, read, write, seek));
}

QuietLog::QuietLog() {
  const std::scoped_lock lock(log_mutex);
  if (quiet_logs++ == 0) av_log_set_callback(keep_error);
}

QuietLog::~QuietLog() {
  const std::scoped_lock lock(log_mutex);
  if (--quiet_logs == 0) av_log_set_callback(av_log_default_callback);
}

std::string QuietLog::take() {
  return std::exchange(logged_error, {});
}

LogListener::LogListener(Hear hear) {
  const std::scoped_lock lock(log_mutex);
  log_listeners.emplace(this, std::move(hear));
}

LogListener::~LogListener() {
  const std::scoped_lock lock(log_mutex);
  log_listeners.erase(this);
}

std::string cause_of(int status) {
  if (std::string logged = QuietLog::take(); !logged.empty()) return logged;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> meaning{};
  av_strerror(status, meaning.data(), meaning.size());
  return meaning.data();
}

void check(int status, std::string_view name, std::string_view action) {
  if (status < 0) throw FileError(fmt::format("{}: cannot {}: {}", name, action, cause_of(status)));
  QuietLog::take();
}

std::string describe(const AVStream& stream) {
  const char* kind = av_get_media_type_string(stream.codecpar->codec_type);
  return fmt::format("stream {} ({}, {})", stream.index, kind != nullptr ? kind : "unknown",
                     avcodec_get_name(stream.codecpar->codec_id));
}

const AVCodec* find_encoder(std::string_view name, AVMediaType kind) {
  std::string plain = lowercase(trim(name));
  std::erase(plain, '.');
  if (plain == "h265") plain = "hevc";
  const AVCodec* codec = avcodec_find_encoder_by_name(plain.c_str());
  // FFmpeg's own encoders for Opus and Vorbis have those codecs' names, and are unfinished.
  const bool is_usable = codec != nullptr && (codec->capabilities & AV_CODEC_CAP_EXPERIMENTAL) == 0;
  if (const AVCodecDescriptor* family = avcodec_descriptor_get_by_name(plain.c_str());
      !is_usable && family != nullptr)
    codec = avcodec_find_encoder(family->id);
  if (codec == nullptr) codec = avcodec_find_encoder_by_name(("lib" + plain).c_str());
  return codec != nullptr && codec->type == kind ? codec : nullptr;
}

}  // namespace pixkiln::ffmpeg
