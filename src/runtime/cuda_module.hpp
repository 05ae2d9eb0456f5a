// The border to the module that loads CUDA's driver. It links none of the core.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "base/modules.hpp"

namespace pixkiln::runtime {

/// Memory on a card, which is mapped in CUDA's primary context for as long as this lives.
class CudaMemory {
 public:
  virtual ~CudaMemory() = default;
  [[nodiscard]] virtual void* address() const = 0;
  /// What was asked for, rounded up to the card's pages.
  [[nodiscard]] virtual std::size_t size() const = 0;
  /// A new file descriptor for it, which is the caller's.
  [[nodiscard]] virtual int export_descriptor() const = 0;
};

/// Thread-safe. Throws DeviceError, which names the call that failed.
class CudaCard {
 public:
  virtual ~CudaCard() = default;
  [[nodiscard]] virtual int number() const = 0;
  [[nodiscard]] virtual std::unique_ptr<CudaMemory> allocate(std::size_t bytes) = 0;
  /// Waits for all streams of the primary context.
  virtual void finish() = 0;
  /// Each address is the card's or the host's. It is complete on return.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
};

using CardId = std::array<std::uint8_t, 16>;

struct CudaModule {
  std::shared_ptr<CudaCard> (*open)(const CardId& uuid);
};

/// A new number for each change of the types that cross this border.
#define PIXKILN_CUDA_MODULE pixkiln_cuda_module_1

/// Throws FileError, which starts with `need`, if the module cannot be loaded.
inline CudaModule cuda_module(const std::string& need) {
  constexpr Module cuda{.name = "cuda",
                        .entry = PIXKILN_QUOTE(PIXKILN_CUDA_MODULE),
                        .run_packages = "libcuda1",
                        .build_packages = "libfmt-dev"};
  return *static_cast<const CudaModule*>(load_module(cuda, need));
}

}  // namespace pixkiln::runtime
