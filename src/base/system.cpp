#include "base/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <sstream>
#include <string>

#ifdef PIXKILN_LINUX
#include <link.h>
#endif

namespace pixkiln {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

// The loader knows a program only by the name that it was started with, which a shell looked up in PATH.
fs::path own_binary_by_name() {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(&own_binary_by_name), &info) == 0) return {};
  const fs::path name = info.dli_fname;
  if (name.has_parent_path()) return resolved(name);
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path != nullptr ? search_path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path candidate = folder / name;
    std::error_code absent;
    if (fs::is_regular_file(candidate, absent) && access(candidate.c_str(), X_OK) == 0)
      return resolved(candidate);
  }
  return {};
}

}  // namespace

#ifdef PIXKILN_LINUX

namespace {

std::string descriptor_path(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

}  // namespace

fs::path own_binary() {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_binary_by_name), &info, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  const bool is_program = object == nullptr || *object->l_name == '\0';
  const fs::path binary = resolved(is_program ? "/proc/self/exe" : object->l_name);
  // A chroot may have no /proc.
  return binary.empty() ? own_binary_by_name() : binary;
}

int open_nameless_file(const fs::path& folder) {
  const int descriptor = open((folder / ".").c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  // Only through /proc can it get a name later.
  if (descriptor < 0 || access(descriptor_path(descriptor).c_str(), F_OK) == 0) return descriptor;
  close(descriptor);
  return -1;
}

bool name_file(int descriptor, const fs::path& path) {
  return linkat(AT_FDCWD, descriptor_path(descriptor).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) ==
         0;
}

void prefer_huge_pages(void* memory, std::size_t bytes) {
  madvise(memory, bytes, MADV_HUGEPAGE);
}

void forget_mapped_pages(const void* mapping, std::size_t bytes) {
  madvise(const_cast<void*>(mapping), bytes, MADV_DONTNEED);
}

#else

fs::path own_binary() {
  return own_binary_by_name();
}

int open_nameless_file(const fs::path& /*folder*/) {
  return -1;
}

bool name_file(int /*descriptor*/, const fs::path& /*path*/) {
  errno = ENOTSUP;
  return false;
}

void prefer_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

void forget_mapped_pages(const void* /*mapping*/, std::size_t /*bytes*/) {}

#endif

}  // namespace pixkiln
