// What Linux does better than POSIX. No other file of the library calls what only Linux has.
#pragma once

#include <cstddef>
#include <filesystem>

namespace pixkiln {

/// The program or shared library that holds this code, with links resolved. Empty if it cannot be found.
std::filesystem::path own_binary();

/// The descriptor of a new file in `folder` that has no name, and so vanishes with the process. It is -1
/// where the system or the file system has no such files.
int open_nameless_file(const std::filesystem::path& folder);
/// Gives such a file a name that is not taken yet. On failure it is false, with the cause in errno.
bool name_file(int descriptor, const std::filesystem::path& path);

/// A hint, for memory that is aligned to huge pages and not yet touched.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// A hint, for the whole of a mapped file: what was read of it need not stay in the process's memory.
void forget_mapped_pages(const void* mapping, std::size_t bytes);

}  // namespace pixkiln
