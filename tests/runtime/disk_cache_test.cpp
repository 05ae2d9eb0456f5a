#include "runtime/opencl/disk_cache.hpp"

#include <sys/stat.h>

#include <fstream>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

void age_all(const TemporaryFolder& folder, std::chrono::hours by) {
  for (const auto& file : folder.files()) last_write_time(file, last_write_time(file) - by);
}

TEST(DiskCache, GivesBackOnlyWholeEntriesOfTheSameKey) {
  const TemporaryFolder folder;
  const runtime::opencl::DiskCache cache(folder / "");
  const std::vector<std::uint8_t> binary(1000, 7);
  cache.store("key", binary);
  EXPECT_EQ(cache.load("key"), binary);
  EXPECT_FALSE(cache.load("another key"));
  ASSERT_EQ(folder.files().size(), 1U);

  const std::filesystem::path entry = folder.files()[0];
  std::fstream(entry).seekp(500).put(8);
  EXPECT_FALSE(cache.load("key"));
  for (const std::size_t size : {600, 8, 3, 0}) {
    cache.store("key", binary);
    std::filesystem::resize_file(entry, size);
    EXPECT_FALSE(cache.load("key")) << size;
  }
}

TEST(DiskCache, AnUnwritableOneOnlyMisses) {
  const runtime::opencl::DiskCache cache("/dev/null/cache");
  cache.store("key", {1, 2, 3});
  EXPECT_FALSE(cache.load("key"));
}

TEST(DiskCache, ReplacesAPipeThatHasAnEntrysName) {
  const TemporaryFolder folder;
  const runtime::opencl::DiskCache cache(folder / "");
  cache.store("key", {1});
  const std::filesystem::path entry = folder.files().at(0);
  remove(entry);
  ASSERT_EQ(mkfifo(entry.c_str(), 0600), 0);
  EXPECT_FALSE(cache.load("key"));
  cache.store("key", {1});
  EXPECT_TRUE(cache.load("key"));
}

TEST(DiskCache, OverItsLimitDropsWhatWasUsedLeastRecently) {
  const TemporaryFolder folder;
  const runtime::opencl::DiskCache cache(folder / "", 3500);
  const std::vector<std::uint8_t> binary(1000, 7);
  for (const char* key : {"first", "second", "third"}) {
    cache.store(key, binary);
    age_all(folder, std::chrono::hours(1));
  }
  EXPECT_TRUE(cache.load("first"));
  cache.store("fourth", binary);
  EXPECT_FALSE(cache.load("second"));
  for (const char* key : {"first", "third", "fourth"}) EXPECT_TRUE(cache.load(key)) << key;
}

TEST(DiskCache, RemovesItsOldTemporaryFilesAndNoOneElses) {
  const TemporaryFolder folder;
  for (const char* name : {".pixkiln-00000001.part", "notes.bin"}) std::ofstream(folder / name) << "text";
  age_all(folder, std::chrono::hours(25));
  std::ofstream(folder / ".pixkiln-00000002.part") << "still being written";
  runtime::opencl::DiskCache(folder / "", 0).store("key", {1});
  EXPECT_THAT(folder.files(),
              testing::UnorderedElementsAre(folder / "notes.bin", folder / ".pixkiln-00000002.part"));
}

}  // namespace
}  // namespace pixkiln::test
