#include "small_jobs.hpp"

#include <algorithm>
#include <cmath>

#include "base/cores.hpp"
#include "base/text.hpp"
#include "io/image_file.hpp"

namespace pixkiln::cli {
namespace {

namespace fs = std::filesystem;

// NVIDIA's, to open and to close.
constexpr double driver_milliseconds = 300;
// A job with more files is not small, if only for the time that their headers take.
constexpr std::size_t most_files = 64;
// Counting a longer PDF's pages would take a while.
constexpr std::uintmax_t most_image_bytes = std::uintmax_t{256} << 20;
// A clip is not opened, since that loads FFmpeg. This is about 1080p at 5 Mbit/s.
constexpr double pixels_a_coded_byte = 100;

double pixels_in(const fs::path& file, JobSize::Kind kind) {
  const auto bytes = static_cast<double>(fs::file_size(file));
  if (kind == JobSize::Kind::bare_frames || lowercase(file.extension().string()) == ".y4m") return bytes;
  if (kind == JobSize::Kind::clips) return bytes * pixels_a_coded_byte;
  if (bytes > most_image_bytes) return HUGE_VAL;
  try {
    const io::ImageFile image(file);
    const Shape shape = image.describe(0).shape;
    return 1.0 * shape.width * shape.height * image.pages();
  } catch (const FileError&) {
    // The job will pass it over or refuse it, and neither needs a GPU.
    return 0;
  }
}

}  // namespace

bool is_small(const JobSize& job) try {
  double pixels_left = 1e6 * driver_milliseconds * core_count() / job.milliseconds_a_megapixel;
  std::size_t files = 0;
  const auto fits = [&](const fs::path& file) {
    if (++files > most_files || file == "-" || !fs::is_regular_file(file)) return false;
    pixels_left -= pixels_in(file, job.kind);
    return pixels_left >= 0;
  };
  const auto entry_fits = [&](const fs::directory_entry& entry) {
    return !entry.is_regular_file() || fits(entry);
  };
  return std::ranges::all_of(job.inputs, [&](const fs::path& input) {
    return fs::is_directory(input) ? std::ranges::all_of(fs::directory_iterator(input), entry_fits)
                                   : fits(input);
  });
} catch (const fs::filesystem_error&) {
  return false;
}

}  // namespace pixkiln::cli
