// Clips, from file to file.
#pragma once

#include <optional>

#include "pixkiln/frame.hpp"
#include "pixkiln/jobs.hpp"

namespace pixkiln {

struct Ratio {
  int numerator = 0;
  int denominator = 0;
  bool operator==(const Ratio&) const = default;
};

/// What a file of bare frames cannot say itself.
struct RawVideo {
  FrameFormat format;
  /// Frames a second.
  Ratio rate{25, 1};
};

struct VideoOptions {
  /// Without it the input is Y4M.
  std::optional<RawVideo> raw{};
  Margins crop{};
  /// Of the cropped frame. With both sides 0 it keeps its size.
  ResizeOptions size{};
  /// Y4M holds `yuv420p` only.
  PixelFormat format = PixelFormat::yuv420p;
};

/// Crops, scales and converts a clip to `.y4m` or raw `.yuv`, in constant memory. "-" is standard input,
/// or Y4M on standard output.
JobReport video(const std::filesystem::path& input, const std::filesystem::path& output,
                const VideoOptions& options = {}, const Context& context = Context::standard(),
                const JobControl& control = {});

}  // namespace pixkiln
