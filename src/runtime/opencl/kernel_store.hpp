#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "runtime/backend.hpp"
#include "runtime/opencl/bindings.hpp"
#include "runtime/opencl/disk_cache.hpp"

namespace pixkiln::runtime::opencl {

/// The kernels of one device, each built once. Thread-safe.
class KernelStore {
 public:
  /// `most_items` lowers every kernel's own limit on its groups, unless it is 0.
  KernelStore(cl::Context context, cl::Device device, std::optional<DiskCache> disk, int most_items);

  void launch(const cl::CommandQueue& queue, BufferPool& pool, const Program& program, Grid grid,
              const Arguments& arguments);
  /// Throws DeviceError unless a small kernel can be built.
  void try_compiler() const;
  void add_to(Statistics& statistics) const;

 private:
  struct Entry {
    // Held from the first argument to the enqueue, and while building.
    std::mutex mutex;
    cl::Kernel kernel;
    std::size_t most_items = 0;
  };

  struct Built {
    cl::Kernel kernel;
    /// Null if the kernel came from the disk.
    cl::Program compiled;
    std::string disk_key;
  };

  Entry& entry(const Program& program);
  [[nodiscard]] Built build(const std::string& name, const std::string& source) const;
  void save(const Built& built) const;
  [[nodiscard]] cl::Kernel load(const std::string& name, const std::string& disk_key) const;
  [[nodiscard]] cl::Program compile(const std::string& kernel, const std::string& source) const;

  cl::Context context_;
  cl::Device device_;
  std::optional<DiskCache> disk_;
  int most_items_;
  std::string build_options_;
  std::string driver_identity_;

  mutable std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  Statistics totals_;
  std::atomic<std::uint64_t> launches_ = 0;
};

}  // namespace pixkiln::runtime::opencl
