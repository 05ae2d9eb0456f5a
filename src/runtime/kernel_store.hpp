#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

#include "pixkiln/context.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/opencl.hpp"
#include "runtime/program.hpp"

namespace pixkiln::runtime {

class BufferPool;

/// The kernels of one device, each built once. Thread-safe.
class KernelStore {
 public:
  KernelStore(cl::Context context, cl::Device device, std::optional<DiskCache> disk);

  void launch(const cl::CommandQueue& queue, BufferPool& pool, const Program& program, Grid grid,
              const Arguments& arguments);
  void add_to(Statistics& statistics) const;

 private:
  struct Entry {
    // Held from the first argument to the enqueue, and while building.
    std::mutex mutex;
    cl::Kernel kernel;
  };

  Entry& entry(const Program& program);
  [[nodiscard]] cl::Kernel load(const std::string& name, const std::string& disk_key) const;
  [[nodiscard]] cl::Program compile(const std::string& kernel, const std::string& source) const;

  cl::Context context_;
  cl::Device device_;
  std::optional<DiskCache> disk_;
  std::string build_options_;
  std::string driver_identity_;

  mutable std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  Statistics totals_;
};

}  // namespace pixkiln::runtime
