// Y4M, and raw frames one after another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "pixkiln/video.hpp"

namespace pixkiln::io {

struct VideoHeader {
  FrameFormat format;
  Ratio rate{25, 1};
  /// Of a pixel; 0:0 if it is not known.
  Ratio aspect{};
  /// Y4M's X tags, such as the colour range, to be passed on.
  std::vector<std::string> extensions{};
};

/// `line` is what follows "YUV4MPEG2". Throws BadFile.
VideoHeader parse_y4m_header(std::string_view line);
/// With the signature and the line's end.
std::string y4m_header(const VideoHeader& header);

class VideoReader {
 public:
  /// "-" is standard input.
  VideoReader(const std::filesystem::path& path, const std::optional<RawVideo>& raw);

  [[nodiscard]] const VideoHeader& header() const { return header_; }
  /// From the file's size; 0 for a pipe.
  [[nodiscard]] std::int64_t expected_frames() const { return expected_frames_; }

  /// Moves to the next frame, if there is one.
  bool next();
  void read(std::span<std::byte> frame);

 private:
  std::size_t read_bytes(void* to, std::size_t size);
  std::string read_line();

  std::string name_;
  Stream stream_;
  bool y4m_ = false;
  /// Read to recognise the format, and not yet used.
  std::string pending_;
  VideoHeader header_;
  std::int64_t expected_frames_ = 0;
  std::int64_t frame_number_ = 0;
};

class VideoWriter {
 public:
  /// Throws ArgumentError unless the path is "-" or ends in .y4m or .yuv, and can hold the format.
  static bool is_y4m(const std::filesystem::path& path, PixelFormat format);

  VideoWriter(const std::filesystem::path& path, const VideoHeader& header);
  void write(std::span<const PixelView> planes);
  void commit() { file_.commit(); }

 private:
  bool y4m_;
  OutputFile file_;
};

}  // namespace pixkiln::io
