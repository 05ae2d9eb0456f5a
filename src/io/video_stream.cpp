// Y4M and bare frames, and the choice between them and a container.
#include "io/video_stream.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/frame_layout.hpp"
#include "base/layout.hpp"
#include "base/syntax.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/video_containers.hpp"
#include "io/y4m_header.hpp"

namespace pixkiln::io {
namespace {

constexpr std::string_view frame_marker = "FRAME\n";

class PlainReader : public VideoReader {
 public:
  PlainReader(ByteSource& source, const std::optional<VideoFormat>& raw, double from)
      : source_(source), y4m_(!raw) {
    if (raw) {
      header_.video.format = *raw;
    } else {
      const std::string line = read_line().substr(y4m_signature.size());
      header_ = blaming(source.name(), [&] { return parse_y4m_header(line); });
    }
    const auto frame_bytes = static_cast<std::int64_t>(header_.video.format.frame.bytes());
    header_.video.expected_frames =
        source.size().value_or(0) / (frame_bytes + (y4m_ ? std::ssize(frame_marker) : 0));
    const Ratio rate = header_.video.format.rate;
    header_.video.time_base = {rate.denominator, rate.numerator};
    while (time_of(frame_number_ + 1) <= from && next_header()) skip_frame();
  }

  [[nodiscard]] const VideoHeader& header() const override { return header_.video; }

  std::optional<FrameHeader> next() override { return next_header(); }

  void read(std::span<std::byte> frame) override { read_bytes(frame); }

 private:
  [[nodiscard]] double time_of(std::int64_t frame) const {
    const Ratio rate = header_.video.format.rate;
    return static_cast<double>(frame) * rate.denominator / rate.numerator;
  }

  std::optional<FrameHeader> next_header() {
    // Blank lines between the frames of a Y4M do no harm.
    while (y4m_ && (source_.peek(1) == "\n" || source_.peek(1) == "\r")) read_char();
    if (source_.peek(1).empty()) return std::nullopt;
    const VideoFormat& format = header_.video.format;
    FrameHeader frame{format.frame, time_of(frame_number_++), time_of(1)};
    const std::string line = y4m_ ? read_line() : "";
    if (y4m_ && !line.starts_with("FRAME")) {
      throw FileError(fmt::format("{}: frame {} does not start with FRAME, so the file is damaged",
                                  source_.name(), frame_number_));
    }
    if (header_.mixed_fields) frame.format.fields = parse_y4m_frame_fields(line);
    // Known before memory for the frame is asked for, which a wrong size can make huge.
    if (const auto size = source_.size()) require_whole(*size - source_.position(), format.frame.bytes());
    return frame;
  }

  void skip_frame() {
    const std::size_t bytes = header_.video.format.frame.bytes();
    if (source_.size()) return source_.seek(source_.position() + static_cast<std::int64_t>(bytes));
    std::vector<std::byte> unwanted(bytes);
    read_bytes(unwanted);
  }

  void read_bytes(std::span<std::byte> frame) {
    std::size_t count = 0;
    for (std::size_t got = 1; got > 0 && count < frame.size(); count += got)
      got = source_.read_some(frame.subspan(count));
    require_whole(static_cast<std::int64_t>(count), frame.size());
  }

  void require_whole(std::int64_t present, std::size_t bytes) const {
    if (present >= static_cast<std::int64_t>(bytes)) return;
    throw FileError(fmt::format("{}: the data ends inside frame {}, after {} of its {} bytes{}",
                                source_.name(), frame_number_, present, bytes,
                                y4m_ ? "" : "; is the size given with " + spell_option("raw") + " right?"));
  }

  char read_char() {
    std::byte byte{};
    source_.read_some({&byte, 1});
    return static_cast<char>(byte);
  }

  std::string read_line() {
    constexpr std::size_t longest = 4096;
    for (std::string line; line.size() < longest && !source_.peek(1).empty();) {
      const char c = read_char();
      if (c == '\n') return line;
      line += c;
    }
    const std::string header =
        frame_number_ == 0 ? "the Y4M header" : fmt::format("the header of frame {}", frame_number_);
    throw FileError(
        fmt::format("{}: {} is cut short or longer than {} bytes", source_.name(), header, longest));
  }

  ByteSource& source_;
  bool y4m_;
  Y4mHeader header_;
  std::int64_t frame_number_ = 0;
};

class PlainWriter : public VideoWriter {
 public:
  PlainWriter(std::filesystem::path path, bool y4m, Notice notice)
      : path_(std::move(path)), y4m_(y4m), notice_(std::move(notice)) {}

  [[nodiscard]] PixelFormat choose_format(const FrameFormat& frames,
                                          std::optional<PixelFormat> wanted) const override {
    if (wanted) return *wanted;
    return y4m_holds(planar_twin(frames.pixels)) ? planar_twin(frames.pixels) : full_chroma(frames.pixels);
  }

  void start(const VideoFormat& format, VideoReader* reader, const Cut& /*cut*/) override {
    file_.emplace(path_);
    frame_seconds_ = 1 / value_of(format.rate);
    std::vector<std::string> extensions;
    std::vector<std::string> extras;
    if (reader != nullptr) {
      extensions = reader->header().extensions;
      extras = reader->drop_extras();
    }
    if (y4m_) file_->write(y4m_header(format, extensions));
    const FrameFormat& frame = format.frame;
    if (is_hdr(frame)) extras.emplace_back("HDR tags");
    if (!extras.empty())
      warn(fmt::format("holds pictures only, so this is left out: {}", fmt::join(extras, ", ")), Loss::some);
    if (layout_of(frame.pixels).family == ColourFamily::yuv && matrix_of(frame) != usual_matrix(frame)) {
      warn(fmt::format(
          "has no standard tag for its colour matrix, {}; other programs will assume {} unless told",
          name(frame.matrix), name(usual_matrix(frame))));
    }
  }

  void write(std::span<const PixelView> planes, double time, double /*duration*/) override {
    check_time(time);
    if (y4m_) file_->write(frame_marker);
    for (const PixelView& plane : planes) {
      const std::size_t row_bytes = plane.shape.row_bytes();
      const int rows_at_once = plane.stride == row_bytes ? plane.shape.height : 1;
      for (int y = 0; y < plane.shape.height; y += rows_at_once)
        file_->write(plane.row(y), row_bytes * rows_at_once);
    }
  }

  void commit() override { file_->commit(); }

 private:
  void warn(const std::string& words, Loss loss = Loss::none) const {
    notice_(fmt::format("{}: {}", file_->name(), words), loss);
  }

  void check_time(double time) {
    if (frames_++ == 0) first_time_ = time;
    const double drift = time - first_time_ - static_cast<double>(frames_ - 1) * frame_seconds_;
    if (warned_of_times_ || std::abs(drift) < 0.75 * frame_seconds_) return;
    warned_of_times_ = true;
    warn(
        fmt::format("cannot carry the clip's variable timestamps: from frame {} on, they leave its constant "
                    "rate. Write .mkv or .mp4 to keep them, or give {}",
                    frames_, spell_option("rate")));
  }

  std::filesystem::path path_;
  bool y4m_;
  Notice notice_;
  std::optional<OutputFile> file_;
  double frame_seconds_ = 0;
  double first_time_ = 0;
  std::int64_t frames_ = 0;
  bool warned_of_times_ = false;
};

OptionNames option_names() {
  return {.format = spell_option("format", "picture.output.pixels"),
          .raw = spell({"--raw FORMAT:WxH", "raw=\"FORMAT:WxH\"", "their format as raw"}),
          .allow_damage = spell_flag("allow_damage"),
          .audio = spell_option("audio"),
          .no_audio = spell({"--audio none", "audio=\"none\"", "audio = \"none\""}),
          .audio_tracks = spell_option("audio_tracks"),
          .subtitle_tracks = spell_option("subtitle_tracks"),
          .web = spell_flag("web")};
}

bool is_none(const std::vector<std::string>& tracks) {
  return tracks.size() == 1 && lowercase(tracks[0]) == "none";
}

bool wants_no_sound(const VideoOptions& options) {
  return lowercase(trim(options.audio)) == "none" || is_none(options.audio_tracks);
}

ContainerInput container_input(ByteSource& source, const VideoOptions& options, const Reading& reading) {
  const auto check = [&source](int width, int height) {
    blaming(source.name(), [&] { check_size(width, height); });
  };
  return {.source = source,
          .reading = reading,
          .allow_damage = options.allow_damage,
          .without_sound = wants_no_sound(options),
          .without_subtitles = is_none(options.subtitle_tracks),
          .to_sdr = options.picture.output.sdr,
          .check_size = check,
          .names = option_names()};
}

std::string output_extension(const std::filesystem::path& path) {
  return path == "-" ? ".y4m" : lowercase(path.extension().string());
}

// Empty if the name is not that of a container.
std::string muxer_for(const std::filesystem::path& path) {
  const std::map<std::string, std::string> muxers{
      {".mp4", "mp4"}, {".m4v", "mp4"}, {".mov", "mov"}, {".mkv", "matroska"}, {".webm", "webm"}};
  const auto found = muxers.find(output_extension(path));
  return found != muxers.end() ? found->second : "";
}

void check_plain_output(const std::filesystem::path& path, const VideoOptions& options) {
  const std::string extension = output_extension(path);
  if (extension != ".y4m" && extension != ".yuv") {
    throw ArgumentError(
        fmt::format("{}: a video output ends in .mp4, .m4v, .mov, .mkv, .webm, .y4m or .yuv", path.string()));
  }
  if (!options.codec.empty() || !options.codec_options.empty())
    throw ArgumentError(fmt::format("{} output is not encoded; for a codec write .mp4 or .mkv", extension));
  const bool asks_for_sound =
      !wants_no_sound(options) && (lowercase(trim(options.audio)) != "auto" || !options.audio_tracks.empty());
  if (asks_for_sound || (!options.subtitle_tracks.empty() && !is_none(options.subtitle_tracks)))
    throw ArgumentError(
        fmt::format("{} holds pictures only; for other tracks write .mp4 or .mkv", extension));
  const std::optional<PixelFormat> wanted = options.picture.output.pixels;
  if (extension == ".y4m" && wanted && !y4m_holds(*wanted)) {
    throw ArgumentError(fmt::format(
        "Y4M cannot hold {}; write .yuv, or choose grey or a planar format such as yuv420p", name(*wanted)));
  }
}

ContainerModule module_for_output(const std::filesystem::path& path) {
  return container_module(path.string() + ": this format is a container");
}

}  // namespace

std::unique_ptr<VideoReader> open_video(ByteSource& source, const VideoOptions& options, const Notice& notice,
                                        const Reading& reading) {
  const std::optional<VideoFormat>& raw = options.raw;
  if (source.peek(1).empty()) throw FileError(fmt::format("{}: there is no data", source.name()));
  const bool y4m = source.peek(y4m_signature.size()) == y4m_signature;
  if (y4m && raw)
    throw ArgumentError(fmt::format("{} is Y4M, which says its own format; leave out {}", source.name(),
                                    spell_option("raw")));
  if (y4m || raw) return std::make_unique<PlainReader>(source, raw, reading.from);
  return container_module(source.name() + ": this is not Y4M, nor bare frames given with " +
                          spell_option("raw"))
      .open(container_input(source, options, reading), notice);
}

bool is_clip(const std::filesystem::path& path) try {
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return false;
  if (format_of_file(path) != nullptr) return false;
  const std::unique_ptr<ByteSource> source = open_bytes(path, false, {});
  if (source->peek(y4m_signature.size()) == y4m_signature) return true;
  container_module(path.string()).check_input(container_input(*source, {}, {}));
  return true;
} catch (const FileError&) {
  return false;
}

bool is_container_name(const std::filesystem::path& path) {
  return !muxer_for(path).empty();
}

void check_video_output(const std::filesystem::path& path, const VideoOptions& options) {
  const std::string muxer = muxer_for(path);
  if (options.web && muxer != "mp4")
    throw ArgumentError(fmt::format("{}: {} writes an .mp4", path.string(), spell_flag("web")));
  if (muxer.empty()) return check_plain_output(path, options);
  module_for_output(path).check_output({path.string(), muxer, nullptr, {}, option_names()}, options);
}

std::unique_ptr<VideoWriter> create_video(const std::filesystem::path& path, const VideoOptions& options,
                                          const Notice& notice) {
  check_video_output(path, options);
  if (!is_container_name(path))
    return std::make_unique<PlainWriter>(path, output_extension(path) == ".y4m", notice);
  const auto file = std::make_shared<OutputFile>(path);
  return module_for_output(path).create(
      {file->name(), muxer_for(path), file->stream(), [file] { file->commit(); }, option_names()}, options,
      notice);
}

}  // namespace pixkiln::io
