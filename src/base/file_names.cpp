#include "base/file_names.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

namespace fs = std::filesystem;

namespace {

bool starts_with_digit(std::string_view text) {
  return text[0] >= '0' && text[0] <= '9';
}

// Takes the digits off the front of `text`. The result sorts by value, however many digits there are.
std::pair<std::size_t, std::string_view> take_number(std::string_view& text) {
  std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  return {digits.size(), digits};
}

std::strong_ordering compare_naturally(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    if (starts_with_digit(a) && starts_with_digit(b)) {
      if (const auto order = take_number(a) <=> take_number(b); std::is_neq(order)) return order;
      continue;
    }
    if (a[0] != b[0]) return a <=> b;
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  return a.size() <=> b.size();
}

// Some file systems count a name's bytes and others its characters, so only they can tell. A folder that is
// yet to be made will be on that of the nearest one above it.
bool is_too_long_for_new_folder(const fs::path& path) {
  fs::path folder = path.parent_path();
  while (folder.has_relative_path() && !is_folder(folder)) folder = folder.parent_path();
  struct stat status {};
  return stat((folder / path.filename()).c_str(), &status) != 0 && errno == ENAMETOOLONG;
}

}  // namespace

bool is_folder(const fs::path& path) {
  std::error_code shows_when_opened;
  return fs::is_directory(path, shows_when_opened);
}

bool precedes_naturally(const fs::path& a, const fs::path& b) {
  const auto compare = [](const fs::path& first, const fs::path& second) {
    return compare_naturally(lowercase(first.native()), lowercase(second.native()));
  };
  auto order = compare(a.stem(), b.stem());
  if (std::is_eq(order)) order = compare(a.extension(), b.extension());
  return std::is_eq(order) ? a < b : std::is_lt(order);
}

bool is_readable(const fs::path& path) {
  return faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) == 0;
}

void check_readable(const fs::path& path) {
  if (!is_readable(path)) throw_system_error(path.string(), "open");
}

void check_replaceable(const fs::path& path) {
  if (path == "-") return;
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    if (errno == ENAMETOOLONG || (errno == ENOENT && is_too_long_for_new_folder(path)))
      throw FileError(path.string() + ": cannot write: the name is too long");
    return;
  }
  if (S_ISDIR(status.st_mode)) throw FileError(path.string() + ": cannot write: it is a folder");
  if (!S_ISREG(status.st_mode)) return;
  // Renaming a file over another asks nothing of the other's permissions.
  if ((status.st_mode & S_IWUSR) == 0) {
    throw FileError(path.string() +
                    ": cannot write: the file is write-protected; choose another name, or use `chmod u+w`");
  }
  if (faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) throw_system_error(path.string(), "write");
}

void refuse_loss_in_place(std::string_view omission) {
  throw FileError(
      fmt::format("{}; in place that would be lost for good, so give the result another name", omission));
}

FileIdentity::FileIdentity(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    // This also sees that `new/../a.tif` will be `a.tif` once the folder `new` has been made.
    std::error_code unreachable;
    fs::path existing = fs::weakly_canonical(fs::absolute(path, unreachable), unreachable);
    if (unreachable) missing_part_ = path.lexically_normal();
    while (existing.has_relative_path() && stat(existing.c_str(), &status) != 0) {
      missing_part_ = existing.filename().string() + '/' + missing_part_;
      existing = existing.parent_path();
    }
  }
  device_ = status.st_dev;
  inode_ = status.st_ino;
}

void JobFiles::protect(const fs::path& path, std::string_view role) {
  files_.emplace(FileIdentity(path), fmt::format("{} {}", role, path.string()));
}

void JobFiles::add_output(const fs::path& path, std::string_view role) {
  // A pipe or a device keeps nothing that could be lost.
  if (std::error_code absent; path == "-" || fs::is_other(path, absent)) return;
  const std::string output = fmt::format("{} {}", role, path.string());
  if (const auto [other, fresh] = files_.emplace(FileIdentity(path), output); !fresh)
    throw ArgumentError(
        fmt::format("{} has the name of {}, and would replace it; choose another", output, other->second));
  check_replaceable(path);
}

void JobFiles::add_result(const fs::path& path) {
  if (files_.size() == 1) files_.erase(FileIdentity(path));
  add_output(path, "the result");
}

}  // namespace pixkiln
