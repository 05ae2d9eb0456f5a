// Whole jobs, from file to file. Decoding, the device and encoding work side by side, and an output
// appears whole or not at all.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pixkiln/blend.hpp"
#include "pixkiln/catalog.hpp"
#include "pixkiln/files.hpp"
#include "pixkiln/frame.hpp"

namespace pixkiln {

/// Either may be empty. They are called from any of the job's threads, `progress` from one at a time.
struct JobControl {
  /// Pages, frames or layers so far, and how many there will be, or 0 if that is not known.
  std::function<void(std::int64_t done, std::int64_t total)> progress{};
  /// True makes the job throw Cancelled.
  std::function<bool()> cancelled{};
};

struct JobReport {
  struct Stage {
    std::string name;
    /// Summed over threads, with the time spent waiting for the device.
    double seconds = 0;
  };

  /// Pages, frames or layers.
  std::int64_t items = 0;
  std::vector<Stage> stages{};
  /// A message for each input that a batch into a folder went on without.
  std::vector<std::string> failures{};
};

/// Applies the operations in order to each page of a file.
JobReport run(const std::filesystem::path& input, const std::vector<ImageFunction>& operations,
              const std::filesystem::path& output, const Context& context = Context::standard(),
              const JobControl& control = {});

struct ScanOptions {
  /// Replaces the input's resolution.
  std::optional<double> dpi{};
};

/// Pages to black and white with otsu(), after over_white() and eight_bit(). An input is a file, or a
/// folder of them. The output is one file with all pages in order or, if it is a folder or ends in a
/// slash, a TIFF in it for each input file.
JobReport scan(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
               const ScanOptions& options = {}, const Context& context = Context::standard(),
               const JobControl& control = {});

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

struct BlendOptions {
  LayerBlendOptions layers{};
  WriteOptions file{};
};

/// blend_layers() of every page of the inputs.
JobReport blend(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                const BlendOptions& options = {}, const Context& context = Context::standard(),
                const JobControl& control = {});

}  // namespace pixkiln
