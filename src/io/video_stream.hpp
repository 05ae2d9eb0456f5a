// Clips as the job sees them, whether Y4M, bare frames or a container.
#pragma once

#include <functional>
#include <limits>
#include <memory>

#include "pixkiln/video.hpp"

namespace pixkiln::io {

/// Whether something that the input has will be missing from the output. What is `unseen` is nothing that a
/// viewer could miss, such as a camera's motion data, and counts only where it would be the last copy.
enum class Loss { none, some, unseen };

inline constexpr double endless = std::numeric_limits<double>::infinity();

/// A sentence for the user, about what was assumed or left out. It may throw.
using Notice = std::function<void(const std::string&, Loss)>;

/// A file or a pipe. Failures throw FileError, and a wait that is cancelled throws Cancelled.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  /// For messages.
  [[nodiscard]] virtual const std::string& name() const = 0;
  /// Nothing for a pipe.
  [[nodiscard]] virtual std::optional<std::int64_t> size() const = 0;
  [[nodiscard]] virtual std::int64_t position() const = 0;
  /// Only if there is a size.
  virtual void seek(std::int64_t position) = 0;
  /// The next few bytes, which stay unread. Fewer only at the end.
  virtual std::string_view peek(std::size_t count) = 0;
  /// What has arrived, and 0 only at the end.
  virtual std::size_t read_some(std::span<std::byte> to) = 0;
};

/// "-" is standard input. With `rewindable` a pipe is first copied to a temporary file.
std::unique_ptr<ByteSource> open_bytes(const std::filesystem::path& path, bool rewindable,
                                       std::function<bool()> cancelled);

struct VideoHeader {
  VideoFormat format{};
  /// 0 if it is not known.
  std::int64_t expected_frames = 0;
  /// Y4M's X tags that mean nothing here, to be passed on.
  std::vector<std::string> extensions{};
  /// What the timestamps count, in seconds.
  Ratio time_base{1, 25};
  /// The time from which a user counts, such as for `start`.
  double start_time = 0;
};

/// Times are in seconds.
struct FrameHeader {
  FrameFormat format{};
  double time = 0;
  double duration = 0;
  bool repeats_field = false;
};

/// What is wanted of a clip.
struct Reading {
  /// In seconds from the clip's start. The first frame is the one that shows at `from`, or an earlier one.
  /// Frames go on past `until`, but damage there does not count.
  double from = 0;
  double until = endless;
  /// Whether sound and subtitles will be written, which may need a look at all of them first.
  bool tracks = false;
};

/// The part of the input that is written, in the input's time.
struct Cut {
  /// What becomes the output's time 0, if the start is cut off.
  std::optional<double> start{};
  double end = endless;
  double first_frame = 0;
};

class VideoReader {
 public:
  virtual ~VideoReader() = default;
  [[nodiscard]] virtual const VideoHeader& header() const = 0;
  /// Moves to the next frame, if there is one.
  virtual std::optional<FrameHeader> next() = 0;
  /// That frame's planes, without padding.
  virtual void read(std::span<std::byte> frame) = 0;
  /// Stops keeping what the clip has besides its frames, and names it for the user, apart from what the
  /// options leave out. From any thread.
  virtual std::vector<std::string> drop_extras() { return {}; }
};

/// The output appears on commit(), and else not at all.
class VideoWriter {
 public:
  virtual ~VideoWriter() = default;
  /// `wanted` if it is given, and else the format nearest to the frames' that the output holds.
  [[nodiscard]] virtual PixelFormat choose_format(const FrameFormat& frames,
                                                  std::optional<PixelFormat> wanted) const = 0;
  /// Before the first frame. The reader, if there is one, must outlive this writer.
  virtual void start(const VideoFormat& format, VideoReader* reader, const Cut& cut) = 0;
  /// `time` is the input's, whatever is cut off.
  virtual void write(std::span<const PixelView> planes, double time, double duration) = 0;
  virtual void commit() = 0;
};

/// The source must outlive the reader.
std::unique_ptr<VideoReader> open_video(ByteSource& source, const VideoOptions& options, const Notice& notice,
                                        const Reading& reading = {});
/// By its content. False too for a still image, and for whatever cannot be read.
bool is_clip(const std::filesystem::path& path);

/// Whether an output of this name can hold sound.
bool is_container_name(const std::filesystem::path& path);
/// Throws ArgumentError for an extension, codec, format or encoder option that cannot be written.
void check_video_output(const std::filesystem::path& path, const VideoOptions& options);
/// Throws the same.
std::unique_ptr<VideoWriter> create_video(const std::filesystem::path& path, const VideoOptions& options,
                                          const Notice& notice);

}  // namespace pixkiln::io
