// A clip's frames one by one, for a program that looks at them or makes its own.
#pragma once

#include "pixkiln/video.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// Gives the frames that video() would write, upright and in constant memory. For one thread at a time.
class FrameReader {
 public:
  /// Options for an output, such as `codec` or `audio`, are an ArgumentError. `control.progress` is not
  /// called.
  explicit FrameReader(const std::filesystem::path& path, const VideoOptions& options = {},
                       const Context& context = Context::standard(), const JobControl& control = {});
  FrameReader(FrameReader&&) noexcept;
  FrameReader& operator=(FrameReader&&) noexcept;
  ~FrameReader();

  [[nodiscard]] VideoFormat format() const;
  /// The seconds that one step of the file's timestamps stands for.
  [[nodiscard]] Ratio time_base() const;

  /// Nothing after the last frame. Its time is the double nearest to the file's timestamp, whatever `start`
  /// is. Only `bob`, `detelecine`, `automatic` and `rate` make new times.
  [[nodiscard]] std::optional<TimedFrame> next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Writes frames as video() does, to a file without sound. It appears on commit(), and else not at all. For
/// one thread at a time.
class FrameWriter {
 public:
  /// `format` is that of the frames that will come. Options that need an input file, such as `start` or
  /// `audio`, are an ArgumentError.
  FrameWriter(const std::filesystem::path& path, const VideoFormat& format, const VideoOptions& options = {},
              const JobControl& control = {});
  FrameWriter(FrameWriter&&) noexcept;
  FrameWriter& operator=(FrameWriter&&) noexcept;
  ~FrameWriter();

  /// Times start at 0 or later, and must rise. MP4 keeps them to 1/90,000 s or better, and Matroska to 1 ms.
  void write(TimedFrame frame);
  /// Right after the last frame, for one frame at the format's rate.
  void write(Frame frame);
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pixkiln
#pragma GCC visibility pop
