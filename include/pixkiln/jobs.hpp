// What jobs from file to file share. Decoding, the device and encoding work side by side, and an output
// appears whole or not at all.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "pixkiln/catalog.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// Any may be empty. They are called from any of the job's threads, and all but `cancelled` from one at a
/// time.
struct JobControl {
  /// Pages, frames or tiles so far, and how many there will be, or 0 if that is not known.
  std::function<void(std::int64_t done, std::int64_t total)> progress{};
  /// True makes the job throw Cancelled.
  std::function<bool()> cancelled{};
  /// What the job assumed or had to leave out, in a sentence for the user.
  std::function<void(const std::string&)> notice{};
};

struct JobReport {
  struct Stage {
    std::string name;
    /// Summed over threads, with the time spent waiting for the device.
    double seconds = 0;
  };

  /// Pages, frames or tiles.
  std::int64_t items = 0;
  std::vector<Stage> stages{};
  /// A message for each input that a batch into a folder went on without.
  std::vector<std::string> failures{};
};

/// Applies the operations in order to each page of a file.
JobReport run(const std::filesystem::path& input, const std::vector<ImageFunction>& operations,
              const std::filesystem::path& output, const Context& context = Context::standard(),
              const JobControl& control = {});

}  // namespace pixkiln
#pragma GCC visibility pop
