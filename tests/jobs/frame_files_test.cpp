// The C++ side; tests/python/test_frames.py has containers and their timestamps.
#include "pixkiln/frame_files.hpp"

#include "tests/frame_test.hpp"

namespace pixkiln::test {
namespace {

TEST(FrameFiles, GiveBackWhatWasWrittenFromAnyStart) {
  const TemporaryFolder folder;
  const VideoFormat format{{PixelFormat::yuv420p, 7, 5}, {30000, 1001}};
  const auto numbered = [&](int number) {
    return painted_frame(format.frame, Context::standard(),
                         [&](int plane, int x, int y) { return number + 50 * plane + x + 7 * y; });
  };
  FrameWriter writer(folder / "clip.y4m", format);
  for (int number = 0; number < 40; ++number) writer.write(numbered(number));
  EXPECT_FALSE(std::filesystem::exists(folder / "clip.y4m"));
  writer.commit();
  EXPECT_THROW(writer.write(numbered(0)), ArgumentError);

  FrameReader reader(folder / "clip.y4m", {.start = 1.0, .end = 1.1});
  EXPECT_EQ(reader.format().rate, format.rate);
  EXPECT_EQ(reader.time_base(), (Ratio{1001, 30000}));
  for (const int number : {30, 31, 32}) {
    const TimedFrame frame = reader.next().value();
    EXPECT_EQ(frame.time, number * 1001.0 / 30000);
    EXPECT_EQ(bytes_of(frame.frame), bytes_of(numbered(number)));
  }
  EXPECT_FALSE(reader.next());
  EXPECT_THROW(FrameReader(folder / "clip.y4m", {.web = true}), ArgumentError);
}

}  // namespace
}  // namespace pixkiln::test
