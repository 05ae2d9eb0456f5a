// The bytes of a clip. Waiting for a pipe is done in short polls, so that a job can be cancelled meanwhile.
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.hpp"
#include "io/video_stream.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::io {
namespace {

class DescriptorSource : public ByteSource {
 public:
  // Takes the descriptor over.
  DescriptorSource(std::string name, int descriptor, std::function<bool()> cancelled)
      : name_(std::move(name)), descriptor_(descriptor), cancelled_(std::move(cancelled)) {
    struct stat status {};
    if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) throw_system_error(name_, "open");
    if (!S_ISREG(status.st_mode)) return;
    start_ = lseek(descriptor_, 0, SEEK_CUR);
    size_ = status.st_size - start_;
  }
  DescriptorSource(const DescriptorSource&) = delete;
  DescriptorSource& operator=(const DescriptorSource&) = delete;
  ~DescriptorSource() override { ::close(descriptor_); }

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] std::optional<std::int64_t> size() const override { return size_; }
  [[nodiscard]] std::int64_t position() const override { return fetched_ - std::ssize(peeked_); }

  void seek(std::int64_t position) override {
    if (lseek(descriptor_, start_ + position, SEEK_SET) < 0) throw_system_error(name_, "read");
    fetched_ = position;
    peeked_.clear();
  }

  std::string_view peek(std::size_t count) override {
    std::array<char, 256> piece{};
    while (peeked_.size() < count) {
      const std::size_t got = fetch(piece.data(), piece.size());
      if (got == 0) break;
      peeked_.append(piece.data(), got);
    }
    return std::string_view(peeked_).substr(0, count);
  }

  std::size_t read_some(std::span<std::byte> to) override {
    if (peeked_.empty()) return fetch(to.data(), to.size());
    const std::size_t count = peeked_.copy(reinterpret_cast<char*>(to.data()), to.size());
    peeked_.erase(0, count);
    return count;
  }

 private:
  std::size_t fetch(void* to, std::size_t size) {
    constexpr int poll_milliseconds = 100;
    for (;;) {
      if (cancelled_ && cancelled_()) throw Cancelled();
      pollfd waiting{descriptor_, POLLIN, 0};
      if (!size_ && poll(&waiting, 1, poll_milliseconds) <= 0) continue;
      const ssize_t count = ::read(descriptor_, to, size);
      if (count >= 0) {
        fetched_ += count;
        return count;
      }
      if (errno != EINTR && errno != EAGAIN) throw_system_error(name_, "read");
    }
  }

  std::string name_;
  int descriptor_;
  std::function<bool()> cancelled_;
  std::optional<std::int64_t> size_;
  std::int64_t start_ = 0;
  std::int64_t fetched_ = 0;
  std::string peeked_;
};

// A descriptor of a file without a name.
int spool(ByteSource& pipe) {
  std::string path = std::filesystem::temp_directory_path() / "pixkiln-XXXXXX";
  const Stream file(fdopen(mkostemp(path.data(), O_CLOEXEC), "w+b"), std::fclose);
  const auto fail = [&] { throw_system_error(path, "keep a copy of " + pipe.name()); };
  if (!file) fail();
  unlink(path.c_str());
  std::vector<std::byte> piece(std::size_t{1} << 16);
  while (const std::size_t count = pipe.read_some(piece)) {
    if (std::fwrite(piece.data(), 1, count, file.get()) != count) fail();
  }
  if (std::fflush(file.get()) != 0 || lseek(fileno(file.get()), 0, SEEK_SET) != 0) fail();
  return fcntl(fileno(file.get()), F_DUPFD_CLOEXEC, 0);
}

}  // namespace

std::unique_ptr<ByteSource> open_bytes(const std::filesystem::path& path, bool rewindable,
                                       std::function<bool()> cancelled) {
  const std::string name = path == "-" ? "standard input" : path.string();
  const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0 && errno == ENOENT && name.find("://") != std::string::npos)
    throw FileError(name + ": only local files and pipes can be read; download it first");
  auto source = std::make_unique<DescriptorSource>(name, descriptor, cancelled);
  if (!rewindable || source->size()) return source;
  return std::make_unique<DescriptorSource>(name, spool(*source), std::move(cancelled));
}

}  // namespace pixkiln::io
