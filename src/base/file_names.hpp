// What a job asks about the names of its files before it starts.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace pixkiln {

bool is_folder(const std::filesystem::path& path);

/// The order in which people number their files: `scan`, `Scan 1`, `scan 02`, `scan 10`. Stems are compared
/// before extensions, letters in any case, and runs of digits by their value.
bool precedes_naturally(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether something of this name is there and may be read.
bool is_readable(const std::filesystem::path& path);
/// Throws FileError, with the cause, if it is not.
void check_readable(const std::filesystem::path& path);
/// Throws FileError if a folder or a write-protected file has this name, or if it is too long. The protection
/// holds for root too.
void check_replaceable(const std::filesystem::path& path);

/// Throws FileError, for a conversion in place that would lose what `omission` speaks of.
[[noreturn]] void refuse_loss_in_place(std::string_view omission);

/// Equal for all names of one file: through symbolic links, hard links and any spelling of its folder. The
/// file need not exist yet.
class FileIdentity {
 public:
  explicit FileIdentity(const std::filesystem::path& path);
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied comparison with 0 for a pointer.
  auto operator<=>(const FileIdentity&) const = default;

 private:
  /// Of the file, or else of the nearest folder above it that exists.
  std::uint64_t device_ = 0;
  std::uint64_t inode_ = 0;
  /// The way from that folder to the file.
  std::string missing_part_;
};

/// The files of one job, so that none is written over another. `role` is for messages: "the report".
class JobFiles {
 public:
  /// For an input, or anything else that no output may replace.
  void protect(const std::filesystem::path& path, std::string_view role = "the input");
  /// Throws ArgumentError if it is one of the files so far, and FileError if it is protected.
  void add_output(const std::filesystem::path& path, std::string_view role);
  /// Likewise, but it may replace the input if there is just one: that converts a file in place.
  void add_result(const std::filesystem::path& path);

 private:
  /// Each with its role and name.
  std::map<FileIdentity, std::string> files_;
};

}  // namespace pixkiln
