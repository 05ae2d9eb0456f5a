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
  ColourPrimaries primaries = ColourPrimaries::unspecified;
  ColourTransfer transfer = ColourTransfer::unspecified;
  /// The brightest light in a PQ clip.
  std::optional<float> peak_nits{};
};

/// What became of one input.
struct FinishedClip {
  std::filesystem::path file;
  std::filesystem::path output;
  std::int64_t frames = 0;
  /// What was assumed, encoded or left out.
  std::vector<std::string> notices{};
  /// Why the clip was given up, or empty.
  std::string error{};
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
  /// In seconds from the clip's start. The frame at `end` is left out, and all tracks are cut to match.
  std::optional<double> start{};
  std::optional<double> end{};
  /// Frames are repeated or dropped to give this many a second.
  std::optional<Ratio> rate{};
  /// An MP4 that every browser plays: 8-bit 4:2:0 H.264, square pixels, SDR, AAC, and the index first.
  bool web = false;
  /// "auto" copies sound where that is safe, and else encodes it. Otherwise "copy", "none", or FFmpeg's name
  /// for an encoder or codec.
  std::string audio = "auto";
  /// Each is a language, such as "deu" or "de", or a number that counts the tracks of its kind from 1. Empty
  /// keeps all tracks, and "none" keeps none.
  std::vector<std::string> audio_tracks{};
  std::vector<std::string> subtitle_tracks{};
  /// Leaves an output that is there already, and does not read its input.
  bool skip_existing = false;
  /// Called on the job's own thread, when a clip is written or given up.
  std::function<void(const FinishedClip&)> on_clip{};
};

/// Runs a clip through a VideoPipeline in constant memory, to `.y4m`, bare `.yuv`, or `.mp4`, `.m4v`, `.mov`,
/// `.mkv` or `.webm` with its sound, subtitles and chapters. "-" is standard input, or Y4M on standard
/// output. A container loads FFmpeg's libraries, and takes over their process-wide log while it is open.
JobReport video(const std::filesystem::path& input, const std::filesystem::path& output,
                const VideoOptions& options = {}, const Context& context = Context::standard(),
                const JobControl& control = {});

/// video() of each input, which is a file or a folder of them. An output that is a folder, or ends in a
/// slash, gets a file for each clip, and a bad clip then stands in the report's failures and does not stop
/// the rest. All names and options are checked before any work.
JobReport videos(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                 const VideoOptions& options = {}, const Context& context = Context::standard(),
                 const JobControl& control = {});

}  // namespace pixkiln
#pragma GCC visibility pop

PIXKILN_BINDS(VideoTags, 6, self.matrix, self.range, self.siting, self.fields, self.aspect,
              self.quarter_turns);
PIXKILN_BINDS(VideoOptions, 7, self.raw, self.tags, self.picture, self.auto_crop, self.codec,
              self.codec_options, self.allow_damage);
