// Joins the encoded video and the other streams in a container, and is the module's way in.
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "modules/ffmpeg/encoder.hpp"
#include "modules/ffmpeg/other_streams.hpp"

namespace pixkiln::ffmpeg {
namespace {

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
      : options_(options),
        sound_(options, output),
        muxer_(std::move(output), std::move(notice)),
        encoder_(muxer_.name(), *muxer_.format().oformat, options) {}

  [[nodiscard]] PixelFormat choose_format(const FrameFormat& frames,
                                          std::optional<PixelFormat> wanted) const override {
    const PixelFormat chosen =
        wanted ? encoder_.layout_for(*wanted).value() : encoder_.nearest_format(frames);
    if (!wanted && planar_twin(chosen) != planar_twin(frames.pixels)) {
      muxer_.warn(fmt::format("{}x{} {} is written as {} to suit the codec; {} chooses another", frames.width,
                              frames.height, layout_of(frames.pixels).name, layout_of(chosen).name,
                              muxer_.options().format));
    }
    return chosen;
  }

  void start(const VideoFormat& format, io::VideoReader* input, const io::Cut& cut) override {
    reader_ = dynamic_cast<Reader*>(input);
    origin_ = cut.start.value_or(0);
    // Frames from a program may have any times, so they get MPEG's fine clock.
    const Ratio tick = input != nullptr ? input->header().time_base : Ratio{1, 90'000};
    const bool keeps_hdr_tags = reader_ != nullptr && !options_.picture.output.sdr;
    add_video(format, keeps_hdr_tags ? reader_->tags() : PassedTags{}, {tick.numerator, tick.denominator});
    if (reader_ == nullptr) return write_header();
    if (cut.start) reader_->take_captions(*cut.start - frame_seconds_ / 2);
    reader_->demuxer().divert([&] {
      others_.emplace(*reader_, options_, sound_, cut, muxer_);
      write_header();
      return [this](AVPacket& packet) { others_->take(packet); };
    });
  }

  void write(std::span<const PixelView> planes, double time, double duration) override {
    std::vector<std::uint8_t> captions;
    if (reader_ != nullptr) captions = reader_->take_captions(time + duration / 2);
    if (!captions.empty() && !encoder_.carries_captions() && !std::exchange(warned_of_captions_, true))
      muxer_.warn("closed captions are left out: this encoder cannot carry them", io::Loss::some);
    encoder_.encode(planes, ticks_for(time - origin_, duration), captions,
                    [this](AVPacket& packet) { muxer_.write(packet); });
  }

  void commit() override {
    if (frames_ == 0) throw FileError(fmt::format("{}: the input has no frames to write", muxer_.name()));
    encoder_.finish([this](AVPacket& packet) { muxer_.write(packet); });
    if (others_) others_->finish();
    muxer_.commit();
  }

 private:
  void add_video(const VideoFormat& format, const PassedTags& tags, AVRational input_tick) {
    encoder_.open(format, tags);
    AVStream& video = muxer_.add_stream(encoder_.context());
    video.time_base = {1, ticks_per_second(input_tick, format.rate)};
    video.avg_frame_rate = encoder_.context().framerate;
    video.sample_aspect_ratio = video.codecpar->sample_aspect_ratio;
    const bool quicktime = muxer_.is_quicktime();
    // Apple's players take no other tag.
    if (quicktime && video.codecpar->codec_id == AV_CODEC_ID_HEVC)
      video.codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    attach(video, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, tags.display);
    attach(video, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, tags.light);
    frame_seconds_ = 1 / value_of(format.rate);
    if (quicktime) rounding_seconds_ = std::min(av_q2d(input_tick), 0.001);
  }

  void write_header() {
    muxer_.write_header(options_.web);
    tick_seconds_ = av_q2d(muxer_.format().streams[0]->time_base);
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

  VideoOptions options_;
  SoundPlan sound_;
  Muxer muxer_;
  Encoder encoder_;
  Reader* reader_ = nullptr;
  std::optional<OtherStreams> others_;
  bool warned_of_captions_ = false;

  double origin_ = 0;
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

void check_input(const io::ContainerInput& input) {
  const Demuxer demuxer(input, [](const std::string&, io::Loss) {});
  // FFmpeg takes a still image for a clip of one frame.
  if (std::string_view(demuxer.format().iformat->name).ends_with("_pipe") || demuxer.video().nb_frames == 1)
    throw FileError(input.source.name() + ": this is a still image");
}

void check_output(const io::ContainerOutput& output, const VideoOptions& options) {
  const QuietLog quiet;
  const SoundPlan sound(options, output);
  Encoder encoder(output.name, *new_output(output.muxer)->oformat, options);
  if (options.web && encoder.codec() != AV_CODEC_ID_H264) {
    throw ArgumentError(
        fmt::format("{} writes H.264, and not {}", output.names.web, avcodec_get_name(encoder.codec())));
  }
  encoder.try_own_options();
}

std::unique_ptr<io::VideoWriter> create_container(io::ContainerOutput output, const VideoOptions& options,
                                                  const io::Notice& notice) {
  return std::make_unique<Writer>(std::move(output), options, notice);
}

}  // namespace

PIXKILN_MODULE_ENTRY const io::ContainerModule PIXKILN_CONTAINER_MODULE{open_container, check_input,
                                                                        check_output, create_container};

}  // namespace pixkiln::ffmpeg
