// The little of CUDA's driver interface that is used, as of CUDA 11. tests/drivers/fake_cuda.cpp holds it
// against cuda.h.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pixkiln::cuda {

using Status = int;
using Address = unsigned long long;
using Allocation = unsigned long long;
using Flags = unsigned long long;

inline constexpr int pinned_allocation = 1;
inline constexpr int file_descriptor_handle = 1;
inline constexpr int device_location = 1;
inline constexpr int read_and_write = 3;
inline constexpr int least_granularity = 0;

struct Location {
  int type = device_location;
  int device = 0;
};

struct AllocationProperties {
  int type = pinned_allocation;
  int handle_types = file_descriptor_handle;
  Location location{};
  void* for_windows = nullptr;
  std::uint64_t flags = 0;
};

struct Access {
  Location location{};
  int flags = read_and_write;
};

}  // namespace pixkiln::cuda
