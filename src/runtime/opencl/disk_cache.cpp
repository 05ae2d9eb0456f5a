#include "runtime/opencl/disk_cache.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/files.hpp"
#include "base/text.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::runtime::opencl {
namespace {

namespace fs = std::filesystem;

// Seeds the names of entries, so that a new layout never opens old ones.
constexpr XXH64_hash_t format_version = 1;

// Seeded with the key, so that a sound entry under the wrong name fails too.
XXH64_hash_t checksum(std::string_view key, Bytes binary) {
  return XXH3_64bits_withSeed(binary.data(), binary.size(), XXH3_64bits(key.data(), key.size()));
}

std::uint64_t chosen_limit() {
  const char* value = std::getenv("PIXKILN_CACHE_MIB");
  if (value == nullptr || *value == '\0') return DiskCache::usual_limit;
  const auto mebibytes = parse_number<std::uint32_t>(value);
  if (!mebibytes) {
    throw ArgumentError(fmt::format("PIXKILN_CACHE_MIB is '{}', and must be a whole number of MiB", value));
  }
  return std::uint64_t{*mebibytes} << 20;
}

// The folder may be one that holds other files too.
bool is_entry(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == 32 && name.substr(32) == ".bin";
}

bool is_temporary(std::string_view name) {
  return name.starts_with(".pixkiln-") && name.ends_with(".part");
}

}  // namespace

std::optional<DiskCache> DiskCache::standard() {
  for (const auto& [variable, below] :
       {std::pair{"PIXKILN_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "pixkiln"}, {"HOME", ".cache/pixkiln"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return DiskCache(fs::path(value) / below, chosen_limit());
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
  std::error_code read_only;
  fs::last_write_time(entry(key), fs::file_time_type::clock::now(), read_only);
  return std::vector(binary.begin(), binary.end());
} catch (const FileError&) {
  return std::nullopt;
}

void DiskCache::store(std::string_view key, const std::vector<std::uint8_t>& binary) const try {
  std::error_code shows_when_writing;
  fs::create_directories(folder_, shows_when_writing);
  // A link or pipe of that name would be written through.
  fs::remove(entry(key), shows_when_writing);
  OutputFile file(entry(key));
  const XXH64_hash_t sum = checksum(key, binary);
  file.write(&sum, sizeof sum);
  file.write(binary.data(), binary.size());
  file.commit();
  trim();
} catch (const FileError&) {
  // The next run compiles again.
}

// Other processes add and remove files meanwhile. One that is reading an entry keeps it until it is done.
void DiskCache::trim() const {
  const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
  std::vector<std::tuple<fs::file_time_type, std::uint64_t, fs::path>> entries;
  std::error_code unlisted;
  std::error_code gone;
  for (fs::directory_iterator file(folder_, unlisted), end; file != end; file.increment(unlisted)) {
    const std::string name = file->path().filename();
    const fs::file_time_type used = file->last_write_time(gone);
    const std::uint64_t size = gone ? 0 : file->file_size(gone);
    if (gone) continue;
    if (is_entry(name)) entries.emplace_back(used, size, file->path());
    if (is_temporary(name) && used < yesterday) fs::remove(file->path(), gone);
  }
  std::ranges::sort(entries, std::greater());
  std::uint64_t total = 0;
  for (const auto& [used, size, path] : entries) {
    total += size;
    if (total > limit_) fs::remove(path, gone);
  }
}

}  // namespace pixkiln::runtime::opencl
