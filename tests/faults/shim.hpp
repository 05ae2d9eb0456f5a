// Every OpenCL call of the test program passes through here, to be counted or made to fail.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace pixkiln::test {

struct Faults {
  /// Counted from 1, leaving out retains and releases, which cannot fail on a valid handle.
  std::int64_t failing_call = 0;
  /// All later calls fail too, as when a device is lost.
  bool lasting = false;
  /// What all buffers together may take; 0 for no limit.
  std::size_t memory_bytes = 0;
  /// The lack of memory shows at an enqueue, as on NVIDIA, instead of at a buffer's creation.
  bool lazy = false;
};

/// While one lives, its faults apply to all threads.
class Injection {
 public:
  explicit Injection(const Faults& faults);
  Injection(const Injection&) = delete;
  Injection& operator=(const Injection&) = delete;
  ~Injection();

  /// The first function that was made to fail, or empty.
  [[nodiscard]] static std::string failed();
};

/// References that have not been released, by the function that made their object.
std::map<std::string, int> held_references();
std::size_t bytes_in_buffers();
/// Two buffers that are held lie over the same host memory, for which OpenCL defines no result.
bool host_memory_overlaps();

}  // namespace pixkiln::test
