#include "io/streams.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/system.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::io {
namespace {

constexpr std::size_t stream_piece_bytes = std::size_t{1} << 20;

}  // namespace

Input::Input(MappedFile file) : bytes_(file.bytes()), mapped_(true) {
  owner_ = std::make_shared<MappedFile>(std::move(file));
}

Input::Input(std::vector<std::uint8_t> content) {
  const auto owned = std::make_shared<std::vector<std::uint8_t>>(std::move(content));
  owner_ = owned;
  bytes_ = *owned;
}

Input Input::of_file_or_pipe(const std::filesystem::path& path) {
  std::error_code absent;
  const bool is_pipe = path == "-" || is_fifo(path, absent);
  // Threads that map many small files wait for each other in the system.
  const std::uintmax_t size = is_pipe ? stream_piece_bytes : file_size(path, absent);
  if (!is_pipe && (size == 0 || size > stream_piece_bytes)) return MappedFile(path);
  const Stream stream =
      path == "-" ? Stream(stdin, std::ferror) : Stream(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!stream) throw_system_error(path.string(), "open");
  std::vector<std::uint8_t> content;
  while (std::feof(stream.get()) == 0) {
    const std::size_t used = content.size();
    content.resize(used + size + 1);
    content.resize(used + std::fread(&content[used], 1, size + 1, stream.get()));
    if (std::ferror(stream.get()) != 0) throw_system_error(path.string(), "read");
  }
  return Input(std::move(content));
}

void Input::forget_pages() const {
  if (mapped_) forget_mapped_pages(bytes_.data(), bytes_.size());
}

void Output::write(const void* data, std::size_t size) const {
  if (std::fwrite(data, 1, size, stream_) != size) throw_system_error(name_, "write");
}

MemoryStream::MemoryStream(std::size_t most_bytes)
    : memory_(static_cast<std::uint8_t*>(std::calloc(most_bytes, 1)), std::free) {
  if (memory_) stream_.reset(fmemopen(memory_.get(), most_bytes, "w+b"));
  if (!stream_) throw std::bad_alloc();
}

Bytes MemoryStream::content(std::string_view name) const {
  if (std::fflush(stream()) != 0 || std::ferror(stream()) != 0 || fseeko(stream(), 0, SEEK_END) != 0)
    throw_system_error(name, "write");
  return {memory_.get(), static_cast<std::size_t>(ftello(stream()))};
}

Stream open_waiting_file(const std::string& output) {
  const char* folder = std::getenv("TMPDIR");
  std::string name = std::string(folder != nullptr && *folder != 0 ? folder : "/tmp") + "/pixkiln-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) throw_system_error(output, waiting_action);
  unlink(name.c_str());
  Stream stream(fdopen(descriptor, "w+b"), std::fclose);
  if (stream) return stream;
  close(descriptor);
  throw std::bad_alloc();
}

void copy_waiting_file(std::FILE* waiting, const Output& output) {
  if (fseeko(waiting, 0, SEEK_SET) != 0) throw_system_error(output.name(), waiting_action);
  std::vector<std::uint8_t> piece(stream_piece_bytes);
  while (std::feof(waiting) == 0) {
    output.write(piece.data(), std::fread(piece.data(), 1, piece.size(), waiting));
    if (std::ferror(waiting) != 0) throw_system_error(output.name(), waiting_action);
  }
}

}  // namespace pixkiln::io
