// Files that report failure by name, and outputs that appear whole or not at all.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace pixkiln {

using Bytes = std::span<const std::uint8_t>;

/// Throws FileError: "NAME: cannot ACTION: what errno says".
[[noreturn]] void throw_system_error(std::string_view name, std::string_view action);

/// The whole content of a file, mapped into memory.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  [[nodiscard]] Bytes bytes() const { return {memory_.get(), size_}; }

 private:
  std::shared_ptr<const std::uint8_t> memory_;
  std::size_t size_ = 0;
};

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Writes beside `path` and takes its place on commit(). Without that, nothing is left behind and an
/// earlier file stays as it was. Until then the file has no name, so that even a kill leaves nothing, or a
/// hidden one where the file system needs that. A pipe or device is written directly, and "-" is standard
/// output. A write-protected file is refused.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::FILE* stream() const { return stream_.get(); }
  void write(const void* data, std::size_t size);
  void write(std::string_view text) { write(text.data(), text.size()); }
  /// Lets a full disk show before the first of several files is committed.
  void flush();
  void commit();

 private:
  void open_temporary();

  std::string name_;
  std::filesystem::path destination_;
  /// Empty while the file has no name.
  std::filesystem::path temporary_;
  Stream stream_{nullptr, std::fclose};
};

/// For a process that is about to die: removes the hidden files, and blocks whoever would make another.
void abandon_outputs();

}  // namespace pixkiln
