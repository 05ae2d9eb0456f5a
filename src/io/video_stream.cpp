#include "io/video_stream.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::io {
namespace {

constexpr std::string_view signature = "YUV4MPEG2";
constexpr std::string_view frame_marker = "FRAME\n";

}  // namespace

VideoReader::VideoReader(const std::filesystem::path& path, const std::optional<RawVideo>& raw)
    : name_(path == "-" ? "standard input" : path.string()),
      stream_(path == "-" ? Stream(stdin, [](std::FILE*) { return 0; })
                          : Stream(std::fopen(path.c_str(), "rbe"), std::fclose)) {
  if (!stream_) throw_system_error(name_, "open");
  std::string start(signature.size(), '\0');
  start.resize(read_bytes(start.data(), start.size()));
  if (start.empty()) throw FileError(fmt::format("{}: there is no data", name_));
  y4m_ = start == signature;
  if (y4m_ && raw)
    throw ArgumentError(fmt::format("{} is Y4M, which says its own format; leave out --raw", name_));
  if (!y4m_ && !raw) {
    throw FileError(
        fmt::format("{}: this is not Y4M. For bare frames give --raw FORMAT:WxH; pipe any other clip in "
                    "with `ffmpeg -i CLIP -pix_fmt yuv420p -f yuv4mpegpipe -`",
                    name_));
  }
  if (raw) {
    header_ = {raw->format, raw->rate};
    pending_ = start;
  } else {
    const std::string line = read_line();
    header_ = blaming(name_, [&] { return parse_y4m_header(line); });
  }
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size)
    expected_frames_ =
        static_cast<std::int64_t>(size / (header_.format.bytes() + (y4m_ ? frame_marker.size() : 0)));
}

std::size_t VideoReader::read_bytes(void* to, std::size_t size) {
  std::size_t count = pending_.copy(static_cast<char*>(to), size);
  pending_.erase(0, count);
  count += std::fread(static_cast<char*>(to) + count, 1, size - count, stream_.get());
  if (std::ferror(stream_.get()) != 0) throw_system_error(name_, "read");
  return count;
}

std::string VideoReader::read_line() {
  constexpr std::size_t longest = 4096;
  std::string line;
  for (char c = 0; read_bytes(&c, 1) == 1 && line.size() < longest; line += c) {
    if (c == '\n') return line;
  }
  const std::string header =
      frame_number_ == 0 ? "the Y4M header" : fmt::format("the header of frame {}", frame_number_);
  throw FileError(fmt::format("{}: {} is cut short or longer than {} bytes", name_, header, longest));
}

bool VideoReader::next() {
  // Blank lines between the frames of a Y4M do no harm.
  char first = '\n';
  do {
    if (read_bytes(&first, 1) == 0) return false;
  } while (y4m_ && (first == '\n' || first == '\r'));
  pending_.insert(pending_.begin(), first);
  ++frame_number_;
  if (y4m_ && !read_line().starts_with("FRAME")) {
    throw FileError(
        fmt::format("{}: frame {} does not start with FRAME, so the file is damaged", name_, frame_number_));
  }
  return true;
}

void VideoReader::read(std::span<std::byte> frame) {
  const std::size_t count = read_bytes(frame.data(), frame.size());
  if (count == frame.size()) return;
  throw FileError(fmt::format("{}: the data ends inside frame {}, after {} of its {} bytes{}", name_,
                              frame_number_, count, frame.size(),
                              y4m_ ? "" : "; is the size given with --raw right?"));
}

bool VideoWriter::is_y4m(const std::filesystem::path& path, PixelFormat format) {
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".yuv") return false;
  if (path != "-" && extension != ".y4m") {
    throw ArgumentError(fmt::format(
        "{}: a video output ends in .y4m or .yuv; for other formats pipe `-o -` to ffmpeg", path.string()));
  }
  if (format != PixelFormat::yuv420p)
    throw ArgumentError("Y4M holds planar frames only; write .yuv, or choose yuv420p");
  return true;
}

VideoWriter::VideoWriter(const std::filesystem::path& path, const VideoHeader& header)
    : y4m_(is_y4m(path, header.format.pixels)), file_(path) {
  if (y4m_) file_.write(y4m_header(header));
}

void VideoWriter::write(std::span<const PixelView> planes) {
  if (y4m_) file_.write(frame_marker);
  for (const PixelView& plane : planes) {
    const std::size_t row_bytes = plane.shape.row_bytes();
    const int rows_at_once = plane.stride == row_bytes ? plane.shape.height : 1;
    for (int y = 0; y < plane.shape.height; y += rows_at_once)
      file_.write(plane.row(y), row_bytes * rows_at_once);
  }
}

}  // namespace pixkiln::io
