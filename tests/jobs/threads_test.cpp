// Eight threads on one context. scripts/sanitize runs this under the thread sanitizer.
#include <fstream>
#include <future>
#include <latch>

#include "base/files.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(EightThreads);

constexpr int thread_count = 8;

// Each thread's result must be what the same call gives alone afterwards.
template <typename Work, typename Compare>
void race(Work work, Compare compare) {
  std::latch start(thread_count);
  std::vector<std::future<decltype(work(0))>> running;
  running.reserve(thread_count);
  for (int thread = 0; thread < thread_count; ++thread) {
    running.push_back(std::async(std::launch::async, [&, thread] {
      start.arrive_and_wait();
      return work(thread);
    }));
  }
  for (const auto& each : running) each.wait();
  for (int thread = 0; thread < thread_count; ++thread) compare(running[thread].get(), work(thread));
}

TEST_P(EightThreads, ShareLazyImagesInMixedOperations) {
  const HostImage pixels = reference::photo({150, 90}, 1);
  for (int round = 0; round < 10; ++round) {
    const Image lazy = gaussian_blur(on_device(pixels) + round, {.sigma = 2});
    const Image ink = otsu(lazy);
    const std::array<std::function<Image()>, 4> operations{[&] { return resize(lazy, {.width = 70}); },
                                                           [&] {
                                                             return dilate(ink, {3, 3});
                                                           },
                                                           [&] { return lazy + mean(lazy)[0]; },
                                                           [&] {
                                                             return crop(ink, {32, 5, 60, 40});
                                                           }};
    race([&](int thread) { return download(operations.at((thread + round) % operations.size())()); },
         [](const HostImage& raced, const HostImage& alone) {
           EXPECT_TRUE(same(raced.view(), alone.view()));
         });
  }
}

TEST_P(EightThreads, RunAllJobsAtOnce) {
  const TemporaryFolder folder;
  const std::filesystem::path page = folder / "page.tif";
  write(on_device(reference::photo({200, 120, 3}, 1)), page);
  const HostImage samples = reference::noise({64 * 48 * 3 / 2 * 6, 1}, 1);
  std::ofstream(folder / "clip.yuv").write(samples.row<char>(0), samples.shape().width);

  using Job = std::function<JobReport(const std::filesystem::path&)>;
  const std::array<std::pair<std::string, Job>, 4> jobs{
      {{".png",
        [&](const auto& out) { return run(page, {parse_operation("resize:width=70")}, out, context()); }},
       {".pdf",
        [&](const auto& out) {
          return scan({page, page, page}, out, {}, context());
        }},
       {".tif",
        [&](const auto& out) {
          return blend({{page}, {page, Point{120, 9}}}, out, {}, context());
        }},
       {".y4m", [&](const auto& out) {
          return video(folder / "clip.yuv", out,
                       {.raw = VideoFormat{{PixelFormat::yuv420p, 64, 48}},
                        .picture = {.output = {.size = {.width = 32}}}},
                       context());
        }}}};
  race(
      [&](int thread) {
        const auto& [extension, job] = jobs.at(thread % jobs.size());
        const std::filesystem::path output = folder / (std::to_string(thread) + extension);
        EXPECT_GT(job(output).items, 0);
        return MappedFile(output);
      },
      [](const MappedFile& raced, const MappedFile& alone) {
        EXPECT_TRUE(std::ranges::equal(raced.bytes(), alone.bytes()));
      });
}

}  // namespace
}  // namespace pixkiln::test
