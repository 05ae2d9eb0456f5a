// Clips as the job sees them, whether Y4M, bare frames or a container.
#pragma once

#include <functional>
#include <memory>

#include "pixkiln/video.hpp"

namespace pixkiln::io {

/// Whether something that the input has will be missing from the output.
enum class Loss { none, some };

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
};

/// Times are in seconds.
struct FrameHeader {
  FrameFormat format{};
  double time = 0;
  double duration = 0;
};

class VideoReader {
 public:
  virtual ~VideoReader() = default;
  [[nodiscard]] virtual const VideoHeader& header() const = 0;
  /// Moves to the next frame, if there is one.
  virtual std::optional<FrameHeader> next() = 0;
  /// That frame's planes, without padding.
  virtual void read(std::span<std::byte> frame) = 0;
  /// Stops keeping what the clip has besides its frames, and names it for the user. From any thread.
  virtual std::vector<std::string> drop_extras() { return {}; }
};

/// The output appears on commit(), and else not at all.
class VideoWriter {
 public:
  virtual ~VideoWriter() = default;
  /// `wanted` if it is given, and else the format nearest to the frames' that the output holds.
  [[nodiscard]] virtual PixelFormat choose_format(const FrameFormat& frames,
                                                  std::optional<PixelFormat> wanted) const = 0;
  /// Before the first frame. The reader must outlive this writer.
  virtual void start(const VideoFormat& format, VideoReader& reader) = 0;
  virtual void write(std::span<const PixelView> planes, double time, double duration) = 0;
  virtual void commit() = 0;
};

/// The source must outlive the reader.
std::unique_ptr<VideoReader> open_video(ByteSource& source, const VideoOptions& options,
                                        const Notice& notice);
/// Throws ArgumentError for an extension, codec or format that cannot be written.
std::unique_ptr<VideoWriter> create_video(const std::filesystem::path& path, const VideoOptions& options,
                                          const Notice& notice);

}  // namespace pixkiln::io
