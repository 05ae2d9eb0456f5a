#include <unistd.h>

#include <fstream>
#include <sstream>

#include "tests/device_test.hpp"
#include "tests/faults/shim.hpp"
#include "tests/reference/page.hpp"

namespace pixkiln::test {
namespace {

namespace fs = std::filesystem;

std::string content_of(const fs::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

// The parameter says whether memory is separate, as on a discrete GPU.
class FailingCalls : public testing::TestWithParam<bool> {
 protected:
  using Job = std::function<void(const fs::path& output)>;

  void TearDown() override {
    alarm(0);
    EXPECT_EQ(held_references(), held_before_) << "the context did not release all that it had";
  }

  static Context open() {
    static const std::string driver = driver_request();
    return Context(std::make_shared<runtime::Device>(ContextOptions{.device = driver},
                                                     runtime::TestSettings{.separate_memory = GetParam()}));
  }

  fs::path input(const std::string& name, const HostImage& pixels) const {
    write(upload(pixels.view(), open()), inputs_ / name);
    return inputs_ / name;
  }

  /// Fails the job's first call, then its second, and so on: each by itself, and with all that follow.
  static void fail_each_call(const std::string& name, const Job& job) {
    const TemporaryFolder folder;
    job(folder / name);
    const std::string expected = content_of(folder / name);
    const auto held = held_references();
    for (const bool lasting : {false, true}) {
      std::int64_t errors = 0;
      std::int64_t call = 0;
      do {
        // A hang ends the program.
        alarm(100);
        fs::remove(folder / name);
        const std::string error = refusal<DeviceError>([&] {
          const Injection injection({.failing_call = ++call, .lasting = lasting});
          job(folder / name);
        });
        SCOPED_TRACE(testing::Message()
                     << "call " << call << ", " << Injection::failed() << ", lasting " << lasting);
        errors += error.empty() ? 0 : 1;
        ASSERT_EQ(folder.files().size(), error.empty() ? 1U : 0U) << error;
        ASSERT_TRUE(!error.empty() || content_of(folder / name) == expected);
        ASSERT_EQ(held_references(), held);
      } while (!Injection::failed().empty());
      EXPECT_GT(errors, call / 2);
      EXPECT_TRUE(fs::exists(folder / name)) << "the context was left unusable";
      RecordProperty("calls", static_cast<int>(call - 1));
    }
  }

  /// The same on one context, which keeps its programs and nothing else from run to run.
  static void fail_each_call_on_one_context(const std::string& name,
                                            const std::function<void(const fs::path&, const Context&)>& job) {
    const Context context = open();
    fail_each_call(name, [&](const fs::path& output) {
      const std::unique_ptr<runtime::Device, void (*)(runtime::Device*)> at_the_end(
          context.runtime().get(), [](runtime::Device* device) { device->release_spares(); });
      job(output, context);
    });
  }

  TemporaryFolder inputs_;

 private:
  std::map<std::string, int> held_before_ = held_references();
};

INSTANTIATE_TEST_SUITE_P(, FailingCalls, testing::Bool(), [](const testing::TestParamInfo<bool>& memory) {
  return memory.param ? "separate_memory" : "own_memory";
});

TEST_P(FailingCalls, OfRunFromOpeningTheDevice) {
  // Large enough for the download queue.
  const fs::path page = input("page.pgm", reference::page({301, 220}, 1));
  fail_each_call("out.pgm", [&](const fs::path& output) {
    run(page, {parse_operation("convert:scale=-1,offset=255")}, output, open());
  });
}

TEST_P(FailingCalls, OfScan) {
  const fs::path page = input("page.pgm", reference::badly_lit(reference::lettered({201, 131}, 3), 9));
  fail_each_call_on_one_context(
      "out.tif", [&](const fs::path& output, const Context& context) { scan({page}, output, {}, context); });
}

TEST_P(FailingCalls, OfVideo) {
  const FrameFormat format{PixelFormat::yuv420p, 48, 32, {}, FieldOrder::top_first};
  const std::size_t bytes = 3 * format.bytes();
  std::ofstream(inputs_ / "in.yuv")
      .write(reference::noise({static_cast<int>(bytes), 1}, 1).row<char>(0),
             static_cast<std::streamsize>(bytes));
  const VideoOptions options{.raw = VideoFormat{format},
                             .picture = {.deinterlace = Deinterlace::bwdif, .output = {.size = {24, 16}}}};
  fail_each_call_on_one_context("out.y4m", [&](const fs::path& output, const Context& context) {
    video(inputs_ / "in.yuv", output, options, context);
  });
}

TEST_P(FailingCalls, OfBlend) {
  const std::vector<LayerFile> layers{{input("a.tif", reference::photo({41, 23, 4}, 1))},
                                      {input("b.tif", reference::photo({41, 23, 4}, 2)), Point{24, 2}}};
  fail_each_call_on_one_context("out.tif", [&](const fs::path& output, const Context& context) {
    blend(layers, output, {.layers = {.levels = 2}}, context);
  });
}

TEST_P(FailingCalls, ForLackOfMemoryEmptyThePoolAndAreTriedAgain) {
  for (const bool lazy : {false, true}) {
    const Context context = open();
    const HostImage pixels = reference::noise({512, 512}, 1);
    const auto negative = [&] { return download(255 - upload(pixels.view(), context)); };
    const HostImage expected = negative();
    context.runtime()->release_spares();
    const std::size_t before = bytes_in_buffers();
    // The pool keeps this, and it is too large to be lent for the image.
    constexpr std::size_t spare = 8 << 20;
    context.runtime()->allocate(spare);
    {
      const Injection injection({.memory_bytes = before + spare + 65536, .lazy = lazy});
      EXPECT_TRUE(same(negative().view(), expected.view()));
      EXPECT_NE(Injection::failed(), "");
    }
    context.runtime()->release_spares();
    const Injection injection({.memory_bytes = before + 65536, .lazy = lazy});
    EXPECT_THAT(refusal<DeviceError>(negative), testing::HasSubstr("out of memory"));
  }
}

TEST(WrappedMemory, IsNeverInTwoBuffersAtOnce) {
  const Context context = open_driver(Schedule::automatic, {});
  const HostImage pixels = reference::noise({300, 200}, 1);
  PixelView lower = pixels.view();
  lower.data = pixels.row(50);
  lower.shape.height -= 50;
  const std::array views{pixels.view(), lower, pixels.view()};
  const std::array images{wrap(views[0], context), wrap(views[1], context), wrap(views[2], context)};
  for (std::size_t i = 0; i < views.size(); ++i)
    EXPECT_TRUE(same(Download(copy(images[i])).pixels(), views[i]));
  EXPECT_FALSE(host_memory_overlaps());
}

}  // namespace
}  // namespace pixkiln::test
