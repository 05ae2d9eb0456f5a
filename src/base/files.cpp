#include "base/files.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "pixkiln/error.hpp"

namespace pixkiln {

namespace fs = std::filesystem;

void throw_system_error(std::string_view name, std::string_view action) {
  throw FileError(fmt::format("{}: cannot {}: {}", name, action, std::generic_category().message(errno)));
}

MappedFile::MappedFile(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) throw_system_error(path.string(), "open");
  if (!S_ISREG(status.st_mode)) {
    throw FileError(fmt::format("{}: is a {}, and a file is needed", path.string(),
                                S_ISDIR(status.st_mode) ? "folder" : "pipe or device"));
  }
  if (status.st_size == 0) throw FileError(fmt::format("{}: the file is empty", path.string()));
  const Stream stream(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!stream) throw_system_error(path.string(), "open");
  size_ = status.st_size;
  void* memory = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, fileno(stream.get()), 0);
  if (memory == MAP_FAILED) throw_system_error(path.string(), "read");  // NOLINT(performance-no-int-to-ptr)
  memory_.reset(static_cast<std::uint8_t*>(memory), [size = size_](void* start) { munmap(start, size); });
}

OutputFile::OutputFile(const fs::path& path) : name_(path.string()) {
  if (path == "-") {
    name_ = "standard output";
    stream_ = Stream(stdout, std::fflush);
    return;
  }
  std::error_code absent;
  const fs::file_status earlier = fs::status(path, absent);
  if (fs::exists(earlier) && !fs::is_regular_file(earlier)) {
    stream_.reset(std::fopen(path.c_str(), "wbe"));
  } else {
    destination_ = fs::exists(earlier) ? fs::canonical(path) : path;
    temporary_ = destination_.parent_path() / fmt::format(".pixkiln-{:08x}.part", std::random_device{}());
    stream_.reset(std::fopen(temporary_.c_str(), "w+bxe"));
    if (stream_ && fs::exists(earlier)) fs::permissions(temporary_, earlier.permissions(), absent);
  }
  if (!stream_) throw_system_error(name_, "write");
}

OutputFile::~OutputFile() {
  stream_.reset();
  std::error_code gone;
  if (!temporary_.empty()) fs::remove(temporary_, gone);
}

void OutputFile::write(const void* data, std::size_t size) {
  if (std::fwrite(data, 1, size, stream_.get()) != size) throw_system_error(name_, "write");
}

void OutputFile::commit() {
  if (stream_.get_deleter()(stream_.release()) != 0) throw_system_error(name_, "write");
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) throw_system_error(name_, "write");
  temporary_.clear();
}

}  // namespace pixkiln
