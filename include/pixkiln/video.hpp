// Clips, from file to file.
#pragma once

#include <map>
#include <optional>

#include "pixkiln/jobs.hpp"
#include "pixkiln/video_pipeline.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// What is set here counts instead of what the input says.
struct VideoTags {
  ColourMatrix matrix = ColourMatrix::unspecified;
  ColourRange range = ColourRange::unspecified;
  std::optional<ChromaSiting> siting{};
  std::optional<FieldOrder> fields{};
  /// Of a pixel.
  std::optional<Ratio> aspect{};
  /// Clockwise.
  std::optional<int> quarter_turns{};
};

struct VideoOptions {
  /// The input is bare frames of this format. Without it the input is known by its content.
  std::optional<VideoFormat> raw{};
  VideoTags tags{};
  /// Without `output.pixels`, the format is the nearest to the input's that the output holds.
  PictureOptions picture{};
  /// Takes off the black bars that all frames have, instead of `picture.crop`. The input is read twice, and
  /// a pipe is first copied to a temporary file.
  bool auto_crop = false;
  /// FFmpeg's name for an encoder or codec. Empty is the container's usual one.
  std::string codec{};
  std::map<std::string, std::string> codec_options{};
  /// A container that is damaged or cut short gives what can be read and a notice, instead of a FileError.
  bool allow_damage = false;
};

/// Runs a clip through a VideoPipeline in constant memory, to `.y4m`, bare `.yuv`, or `.mp4`, `.m4v`, `.mov`,
/// `.mkv` or `.webm` with its sound, subtitles and chapters. "-" is standard input, or Y4M on standard
/// output. A container loads FFmpeg's libraries, and takes over their process-wide log while it is open.
JobReport video(const std::filesystem::path& input, const std::filesystem::path& output,
                const VideoOptions& options = {}, const Context& context = Context::standard(),
                const JobControl& control = {});

}  // namespace pixkiln
#pragma GCC visibility pop
