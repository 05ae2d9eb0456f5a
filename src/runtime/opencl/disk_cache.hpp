#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace pixkiln::runtime::opencl {

/// Compiled programs on disk. An entry is a checksum followed by the driver's binary, in a file named by
/// the hash of its key. A cache that is damaged or cannot be written only costs time.
class DiskCache {
 public:
  static constexpr std::uint64_t usual_limit = std::uint64_t{256} << 20;

  /// Above `limit` bytes, the entries that were used least recently go.
  explicit DiskCache(std::filesystem::path folder, std::uint64_t limit = usual_limit)
      : folder_(std::move(folder)), limit_(limit) {}

  /// Where the environment says that it lives; nothing if it does not say. Throws ArgumentError for a
  /// limit that is no number.
  static std::optional<DiskCache> standard();

  [[nodiscard]] std::optional<std::vector<std::uint8_t>> load(std::string_view key) const;
  void store(std::string_view key, const std::vector<std::uint8_t>& binary) const;

 private:
  [[nodiscard]] std::filesystem::path entry(std::string_view key) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uint64_t limit_;
};

}  // namespace pixkiln::runtime::opencl
