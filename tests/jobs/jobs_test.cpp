// What the command line cannot reach; tests/cli has the rest.
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

TEST(Jobs, ReportProgressAndLeaveNothingWhenCancelled) {
  const TemporaryFolder folder;
  write(upload(reference::page({100, 60}, 1)), folder / "page.png");
  const std::vector<std::filesystem::path> pages(200, folder / "page.png");

  std::atomic<std::int64_t> done = 0;
  JobControl control{.progress = [&](std::int64_t count, std::int64_t total) {
    EXPECT_EQ(count, ++done);
    EXPECT_EQ(total, 200);
  }};
  control.cancelled = [&] { return done >= 2; };
  EXPECT_THROW(scan(pages, folder / "out.tif", {}, Context::standard(), control), Cancelled);
  EXPECT_EQ(folder.files().size(), 1U);

  done = 0;
  control.cancelled = nullptr;
  EXPECT_EQ(scan(pages, folder / "out.tif", {}, Context::standard(), control).items, 200);
  EXPECT_EQ(ImageReader(folder / "out.tif").pages(), 200);
}

TEST(Jobs, CancellingStopsOcrWithinAPage) {
  const TemporaryFolder folder;
  write(upload(reference::page({900, 600}, 1)), folder / "page.png");
  std::atomic<int> asked = 0;
  scan({folder / "page.png"}, folder / "plain.pdf", {}, Context::standard(),
       {.cancelled = [&] { return ++asked == 0; }});
  const int without_ocr = asked.exchange(0);
  try {
    scan({folder / "page.png"}, folder / "text.pdf", {.ocr = "eng"}, Context::standard(),
         {.cancelled = [&] { return ++asked > 2 * without_ocr; }});
    ADD_FAILURE() << "Tesseract read the whole page";
  } catch (const Cancelled&) {
    EXPECT_EQ(folder.files().size(), 2U);
  } catch (const FileError& missing) {
    GTEST_SKIP() << missing.what();
  }
}

TEST(Jobs, ReportWhatAScanPassedOver) {
  const TemporaryFolder folder;
  write(upload(reference::page({100, 60}, 1)), folder / "page.png");
  std::filesystem::create_directory(folder / "more");
  std::vector<std::string> notices;
  const JobReport report =
      scan({folder / ""}, folder / "out.tif", {.page = {.threshold = Binarization::otsu}},
           Context::standard(), {.notice = [&](const std::string& notice) { notices.push_back(notice); }});
  ASSERT_EQ(report.passed_over.size(), 1U);
  EXPECT_EQ(report.passed_over[0].file, folder / "more");
  EXPECT_THAT(notices, testing::ElementsAre(testing::EndsWith(report.passed_over[0].reason)));
  const auto& [items, stages, failures] = report;
  EXPECT_EQ(items, 1);
}

}  // namespace
}  // namespace pixkiln::test
