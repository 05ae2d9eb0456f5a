// Joins the encoded video and the copied streams in a container, and is the module's way in.
#include <cmath>
#include <cstring>
#include <numeric>

#include "modules/ffmpeg/copied_streams.hpp"
#include "modules/ffmpeg/encoder.hpp"
#include "modules/ffmpeg/reader.hpp"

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

// Fine enough for both the input's timestamps and the output's rate, where 32 bits allow.
int ticks_per_second(AVRational input_tick, Ratio rate) {
  constexpr std::int64_t most = 1'000'000;
  const std::int64_t both = std::lcm<std::int64_t>(input_tick.den, rate.numerator);
  if (both <= most) return static_cast<int>(both);
  return input_tick.den <= most ? input_tick.den * (input_tick.den < 10'000 ? 100 : 1) : most;
}

template <typename T>
void attach(AVStream& stream, AVPacketSideDataType type, const std::optional<T>& value) {
  if (value) std::memcpy(allocated(new_side_data(stream, type, sizeof(T))), &*value, sizeof(T));
}

class Writer : public io::VideoWriter {
 public:
  Writer(io::ContainerOutput output, const VideoOptions& options, io::Notice notice)
      : file_(std::move(output)),
        notice_(std::move(notice)),
        stream_(custom_stream(file_.stream, nullptr, write_to_file,
                              ftello(file_.stream) >= 0 ? seek_in_file : nullptr)),
        format_(new_output(file_.muxer)),
        encoder_(file_.name, *format_->oformat, options) {
    format_->pb = stream_.get();
  }

  [[nodiscard]] PixelFormat choose_format(const FrameFormat& frames,
                                          std::optional<PixelFormat> wanted) const override {
    const PixelFormat chosen =
        wanted ? encoder_.layout_for(*wanted).value() : encoder_.nearest_format(frames);
    if (!wanted && planar_twin(chosen) != planar_twin(frames.pixels)) {
      warn(fmt::format("{}x{} {} is written as {} to suit the codec; {} chooses another", frames.width,
                       frames.height, layout_of(frames.pixels).name, layout_of(chosen).name,
                       file_.format_option));
    }
    return chosen;
  }

  void start(const VideoFormat& format, io::VideoReader& input) override {
    reader_ = dynamic_cast<Reader*>(&input);
    add_video(format, reader_ != nullptr ? reader_->tags() : PassedTags{});
    if (reader_ == nullptr) return write_header();
    reader_->demuxer().divert([&] {
      copied_.emplace(reader_->demuxer(), *format_,
                      [this](const std::string& words, io::Loss loss) { warn(words, loss); });
      write_header();
      return [this](AVPacket& packet) {
        if (copied_->adapt(packet)) mux(packet);
      };
    });
  }

  void write(std::span<const PixelView> planes, double time, double duration) override {
    std::vector<std::uint8_t> captions;
    if (reader_ != nullptr) captions = reader_->take_captions(time + duration / 2);
    if (!captions.empty() && !encoder_.carries_captions() && !std::exchange(warned_of_captions_, true))
      warn("closed captions are left out: this encoder cannot carry them", io::Loss::some);
    encoder_.encode(planes, ticks_for(time, duration), captions, [this](AVPacket& packet) { mux(packet); });
  }

  void commit() override {
    if (frames_ == 0) throw FileError(fmt::format("{}: the input has no frames to write", file_.name));
    encoder_.finish([this](AVPacket& packet) { mux(packet); });
    check(av_write_trailer(format_.get()), file_.name, "write");
    check(stream_->error, file_.name, "write");
    file_.commit();
  }

 private:
  void warn(const std::string& words, io::Loss loss = io::Loss::none) const {
    notice_(fmt::format("{}: {}", file_.name, words), loss);
  }

  void add_video(const VideoFormat& format, const PassedTags& tags) {
    encoder_.open(format, tags);
    AVStream& video = *allocated(avformat_new_stream(format_.get(), nullptr));
    check(avcodec_parameters_from_context(video.codecpar, &encoder_.context()), file_.name,
          "describe the video");
    const AVRational input_tick = reader_ != nullptr ? reader_->demuxer().time_base() : AVRational{1, 1};
    video.time_base = {1, ticks_per_second(input_tick, format.rate)};
    video.avg_frame_rate = encoder_.context().framerate;
    video.sample_aspect_ratio = video.codecpar->sample_aspect_ratio;
    const bool quicktime = file_.muxer == "mp4" || file_.muxer == "mov";
    // Apple's players take no other tag.
    if (quicktime && video.codecpar->codec_id == AV_CODEC_ID_HEVC)
      video.codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    attach(video, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, tags.display);
    attach(video, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, tags.light);
    frame_seconds_ = 1 / value_of(format.rate);
    if (quicktime) rounding_seconds_ = std::min(av_q2d(input_tick), 0.001);
  }

  void write_header() {
    check(avformat_write_header(format_.get(), nullptr), file_.name, "write its header");
    tick_seconds_ = av_q2d(format_->streams[0]->time_base);
  }

  Ticks ticks_for(double time, double duration) {
    if (frames_ == 0) first_time_ = time;
    // A constant rate that Matroska rounded to milliseconds is constant again in MP4.
    const double even = first_time_ + static_cast<double>(frames_) * frame_seconds_;
    const std::int64_t tick =
        std::llround((std::abs(time - even) < rounding_seconds_ ? even : time) / tick_seconds_);
    if (std::abs(duration - frame_seconds_) < rounding_seconds_) duration = frame_seconds_;
    last_tick_ = frames_++ == 0 ? tick : std::max(tick, last_tick_ + 1);
    return {last_tick_, std::max<std::int64_t>(std::llround(duration / tick_seconds_), 1)};
  }

  // From the encoding and the reading thread.
  void mux(AVPacket& packet) {
    const std::scoped_lock lock(mutex_);
    QuietLog::take();
    check(av_interleaved_write_frame(format_.get(), &packet), file_.name, "write");
  }

  QuietLog quiet_;
  io::ContainerOutput file_;
  io::Notice notice_;
  Owned<AVIOContext> stream_;
  Owned<AVFormatContext> format_;
  Encoder encoder_;
  Reader* reader_ = nullptr;
  std::optional<CopiedStreams> copied_;
  std::mutex mutex_;
  bool warned_of_captions_ = false;

  double frame_seconds_ = 0;
  double tick_seconds_ = 0;
  double rounding_seconds_ = 0;
  double first_time_ = 0;
  std::int64_t frames_ = 0;
  std::int64_t last_tick_ = 0;
};

std::unique_ptr<io::VideoReader> open_container(const io::ContainerInput& input, const io::Notice& notice) {
  return std::make_unique<Reader>(input, notice);
}

std::unique_ptr<io::VideoWriter> create_container(io::ContainerOutput output, const VideoOptions& options,
                                                  const io::Notice& notice) {
  return std::make_unique<Writer>(std::move(output), options, notice);
}

}  // namespace

PIXKILN_MODULE_ENTRY const io::ContainerModule PIXKILN_CONTAINER_MODULE{open_container, create_container};

}  // namespace pixkiln::ffmpeg
