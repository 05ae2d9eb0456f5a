#include "runtime/disk_cache.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <cstdlib>
#include <cstring>

#include "base/files.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::runtime {
namespace {

namespace fs = std::filesystem;

// Seeds the names of entries, so that a new layout never opens old ones.
constexpr XXH64_hash_t format_version = 1;

// Seeded with the key, so that a sound entry under the wrong name fails too.
XXH64_hash_t checksum(std::string_view key, Bytes binary) {
  return XXH3_64bits_withSeed(binary.data(), binary.size(), XXH3_64bits(key.data(), key.size()));
}

}  // namespace

std::optional<DiskCache> DiskCache::standard() {
  for (const auto& [variable, below] :
       {std::pair{"PIXKILN_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "pixkiln"}, {"HOME", ".cache/pixkiln"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return DiskCache(fs::path(value) / below);
  }
  return std::nullopt;
}

fs::path DiskCache::entry(std::string_view key) const {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(key.data(), key.size(), format_version);
  return folder_ / fmt::format("{:016x}{:016x}.bin", hash.high64, hash.low64);
}

std::optional<std::vector<std::uint8_t>> DiskCache::load(std::string_view key) const try {
  const MappedFile file(entry(key));
  XXH64_hash_t stored = 0;
  if (file.bytes().size() <= sizeof stored) return std::nullopt;
  std::memcpy(&stored, file.bytes().data(), sizeof stored);
  const Bytes binary = file.bytes().subspan(sizeof stored);
  if (stored != checksum(key, binary)) return std::nullopt;
  return std::vector(binary.begin(), binary.end());
} catch (const FileError&) {
  return std::nullopt;
}

void DiskCache::store(std::string_view key, const std::vector<std::uint8_t>& binary) const try {
  std::error_code shows_when_writing;
  fs::create_directories(folder_, shows_when_writing);
  OutputFile file(entry(key));
  const XXH64_hash_t sum = checksum(key, binary);
  file.write(&sum, sizeof sum);
  file.write(binary.data(), binary.size());
  file.commit();
} catch (const FileError&) {
  // The next run compiles again.
}

}  // namespace pixkiln::runtime
