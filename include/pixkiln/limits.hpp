// How much a file or an option may ask for. Each limit is checked before memory is taken.
#pragma once

#include <cstdint>

#pragma GCC visibility push(default)
namespace pixkiln {

/// A file past one of them is a FileError, and an option an ArgumentError.
struct Limits {
  /// Of a page, layer or frame that is read, or that an operation enlarges. At most `max_pixels`.
  std::int64_t pixels = 2'000'000'000;
  /// Of one file.
  std::int64_t pages = 100'000;
  /// The pixels of a blend's result.
  std::int64_t canvas = 4'000'000'000;
};

Limits limits();
/// For the whole process, from any thread. Throws ArgumentError for a limit below 1 or past its ceiling.
void set_limits(const Limits& wanted);

}  // namespace pixkiln
#pragma GCC visibility pop
