#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <random>
#include <set>
#include <system_error>

#include "base/file_names.hpp"
#include "base/system.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

namespace fs = std::filesystem;

namespace {

struct HiddenFiles {
  std::mutex mutex;
  std::set<fs::path> paths;
};

// Never destroyed, since a thread may still write while the process ends.
HiddenFiles& hidden_files() {
  static auto* const files = new HiddenFiles;
  return *files;
}

// A child must not find the mutex held by a thread that it does not have.
void unlock_hidden_files() {
  hidden_files().mutex.unlock();
}
[[maybe_unused]] const int hidden_files_at_fork =
    pthread_atfork([] { hidden_files().mutex.lock(); }, unlock_hidden_files, unlock_hidden_files);

// A new name beside `destination`, if `create` can make a file of it.
template <typename Create>
fs::path create_hidden(const fs::path& destination, Create create) {
  fs::path path = destination.parent_path() / fmt::format(".pixkiln-{:08x}.part", std::random_device{}());
  const std::scoped_lock lock(hidden_files().mutex);
  if (!create(path.c_str())) return {};
  hidden_files().paths.insert(path);
  return path;
}

void forget_hidden(fs::path& path) {
  const std::scoped_lock lock(hidden_files().mutex);
  hidden_files().paths.erase(path);
  path.clear();
}

}  // namespace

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
  if (path.empty()) throw ArgumentError("the name of the output is empty");
  check_replaceable(path);
  std::error_code absent;
  const fs::file_status earlier = fs::status(path, absent);
  if (fs::exists(earlier) && !fs::is_regular_file(earlier)) {
    stream_.reset(std::fopen(path.c_str(), "wbe"));
  } else {
    destination_ = fs::exists(earlier) ? fs::canonical(path) : path;
    open_temporary();
    if (stream_ && fs::exists(earlier))
      fchmod(fileno(stream_.get()), static_cast<mode_t>(earlier.permissions()));
  }
  if (!stream_) throw_system_error(name_, "write");
}

void OutputFile::open_temporary() {
  const int nameless = open_nameless_file(destination_.parent_path());
  if (nameless >= 0) stream_.reset(fdopen(nameless, "w+b"));
  if (stream_) return;
  if (nameless >= 0) close(nameless);
  temporary_ = create_hidden(destination_, [&](const char* path) {
    stream_.reset(std::fopen(path, "w+bxe"));
    return stream_ != nullptr;
  });
}

OutputFile::~OutputFile() {
  stream_.reset();
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  forget_hidden(temporary_);
}

void OutputFile::write(const void* data, std::size_t size) {
  if (std::fwrite(data, 1, size, stream_.get()) != size) throw_system_error(name_, "write");
}

void OutputFile::flush() {
  if (std::fflush(stream_.get()) != 0 || std::ferror(stream_.get()) != 0) throw_system_error(name_, "write");
}

void OutputFile::commit() {
  flush();
  // A link cannot replace a file, and a renaming can.
  if (!destination_.empty() && temporary_.empty()) {
    temporary_ =
        create_hidden(destination_, [&](const char* path) { return name_file(fileno(stream_.get()), path); });
    if (temporary_.empty()) throw_system_error(name_, "write");
  }
  if (stream_.get_deleter()(stream_.release()) != 0) throw_system_error(name_, "write");
  if (destination_.empty()) return;
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) throw_system_error(name_, "write");
  forget_hidden(temporary_);
}

void abandon_outputs() {
  hidden_files().mutex.lock();
  for (const fs::path& path : hidden_files().paths) unlink(path.c_str());
}

}  // namespace pixkiln
