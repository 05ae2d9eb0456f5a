// A GPU's driver takes longer to start than the CPU takes for a small job.
#pragma once

#include <filesystem>
#include <vector>

namespace pixkiln::cli {

/// A rough measure of a job, before it starts.
struct JobSize {
  std::vector<std::filesystem::path> inputs;
  /// Of one core, for each megapixel of the input, in the work that a GPU would take over.
  double milliseconds_a_megapixel = 0;
  enum class Kind { images, clips, bare_frames } kind = Kind::images;
};

/// Reads headers at most, and never a pipe. False for what cannot be judged so.
bool is_small(const JobSize& job);

}  // namespace pixkiln::cli
