// What decoders read and encoders write: a file, a pipe, or memory.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace pixkiln::io {

/// The whole content of an input. Copies share it.
class Input {
 public:
  Input(MappedFile file);  // NOLINT(google-explicit-constructor)
  explicit Input(std::vector<std::uint8_t> content);
  /// The bytes must outlive it, and all that is opened with it.
  static Input borrowing(Bytes content) { return {nullptr, content}; }
  /// A large file is mapped. A pipe, or "-" for standard input, is read to its end. Throws FileError.
  static Input of_file_or_pipe(const std::filesystem::path& path);

  [[nodiscard]] Bytes bytes() const { return bytes_; }
  /// A hint: what was read of a mapped file need not stay in the process's memory.
  void forget_pages() const;

 private:
  Input(std::shared_ptr<const void> owner, Bytes bytes) : owner_(std::move(owner)), bytes_(bytes) {}

  std::shared_ptr<const void> owner_;
  Bytes bytes_;
  bool mapped_ = false;
};

/// An open stream that someone else owns, and its name for messages.
class Output {
 public:
  Output(std::string name, std::FILE* stream) : name_(std::move(name)), stream_(stream) {}
  Output(const OutputFile& file)
      : Output(file.name(), file.stream()) {}  // NOLINT(google-explicit-constructor)

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::FILE* stream() const { return stream_; }
  void write(const void* data, std::size_t size) const;
  void write(std::string_view text) const { write(text.data(), text.size()); }

 private:
  std::string name_;
  std::FILE* stream_;
};

/// A stream in memory, in which an encoder may seek and read. Only what is written of it takes memory.
class MemoryStream {
 public:
  explicit MemoryStream(std::size_t most_bytes);
  [[nodiscard]] std::FILE* stream() const { return stream_.get(); }
  /// All that was written. Throws FileError, which starts with `name`.
  [[nodiscard]] Bytes content(std::string_view name) const;

 private:
  std::unique_ptr<std::uint8_t, void (*)(void*)> memory_;
  Stream stream_{nullptr, std::fclose};
};

inline constexpr std::string_view waiting_action =
    "keep its pages in the temporary folder, which TMPDIR chooses";

/// For what cannot go to `output` yet. It has no name, so nothing is left behind.
Stream open_waiting_file(const std::string& output);
/// All of it, from its start.
void copy_waiting_file(std::FILE* waiting, const Output& output);

}  // namespace pixkiln::io
