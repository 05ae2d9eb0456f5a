#include "tests/device_test.hpp"

#include <deque>
#include <future>
#include <thread>

#include "graph/node.hpp"
#include "tests/checks/checks.hpp"

namespace pixkiln::test {
namespace {

using testing::HasSubstr;

runtime::Program program_of(const runtime::Device& device, const std::string& body) {
  runtime::Program program = graph::start_program(device, "own", {Schedule::cpu, 1});
  program.generate(body, [body] { return "KERNEL own(global uchar* bytes) {" + body + "}"; });
  return program.from_caller();
}

TEST(Programs, AFailedBuildThrowsTheCompilersLog) {
  runtime::Device& device = *Context::standard().runtime();
  const auto launch = [&] {
    device.launch(program_of(device, "bytes[0] = misspelt_name;"), {},
                  runtime::Arguments(device.allocate(1)));
  };
  EXPECT_THAT(refusal<DeviceError>(launch), HasSubstr("misspelt_name"));
}

TEST(Programs, AreBuiltOnceAndThenComeFromDisk) {
  const auto run_twice = [](bool disk_cache) {
    const Context context({.device = driver_request(), .disk_cache = disk_cache});
    for (const int width : {5, 300}) copy(upload(reference::noise({width, 3}, 1), context)).evaluate();
    return context.statistics();
  };
  const Statistics first = run_twice(true);
  EXPECT_EQ(first.programs_compiled + first.programs_loaded, 1U);
  EXPECT_EQ(run_twice(true).programs_loaded, 1U);
  EXPECT_EQ(run_twice(false).programs_compiled, 1U);
}

TEST(Programs, OneThatIsBeingMadeStallsNoOtherThread) {
  const Context context = open_driver(Schedule::cpu, {});
  const HostImage pixels = reference::noise({20, 3}, 1);
  std::promise<void> compiling;
  std::promise<void> other_is_done;
  // The text is asked for under every lock that the compiler then runs under.
  const auto held_up = [&](runtime::Device& device, std::span<const graph::Surface> inputs) {
    runtime::Program program = graph::start_program(device, "slow", {Schedule::cpu, 1});
    program.generate("slow", [&] {
      compiling.set_value();
      EXPECT_EQ(other_is_done.get_future().wait_for(std::chrono::minutes(2)), std::future_status::ready);
      return "KERNEL slow(global uchar* bytes) {}";
    });
    device.launch(program, {}, runtime::Arguments(device.allocate(1)));
    return inputs[0];
  };
  const Image image = upload(pixels.view(), context);
  const std::jthread slow(
      [&] { graph::make_image("slow", image.shape(), graph::Task(held_up), {image}).evaluate(); });
  compiling.get_future().wait();
  EXPECT_TRUE(same(copy(image), pixels));
  other_is_done.set_value();
}

TEST(Programs, RunInTheGroupsThatTheirKernelAllows) {
  const Context context = open_driver(Schedule::gpu, {.guard_buffers = true, .max_kernel_group_size = 32});
  for (const checks::Check& check : checks::select_checks({"example:otsu", "example:resize", "components"}))
    EXPECT_EQ(checks::fault_in(check, context), "") << check.name;
}

TEST(Buffers, ThePoolCanBeEmptied) {
  const Context context = open_context(Schedule::automatic, {});
  const HostImage pixels = reference::noise({300, 200}, 1);
  const Image kept = upload(pixels.view(), context);
  const auto buffers_for_a_copy = [&] {
    const std::uint64_t before = context.statistics().buffers_created;
    copy(kept).evaluate();
    return context.statistics().buffers_created - before;
  };
  buffers_for_a_copy();
  EXPECT_EQ(buffers_for_a_copy(), 0U);
  context.release_memory();
  EXPECT_EQ(buffers_for_a_copy(), 1U);
  EXPECT_TRUE(same(kept, pixels));
}

TEST(Buffers, TheGuardNoticesAStorePastTheEnd) {
  const Context context = open_driver(Schedule::cpu, {.guard_buffers = true});
  runtime::Device& device = *context.runtime();
  device.launch(program_of(device, "bytes[64] = 0;"), {}, runtime::Arguments(device.allocate(65)));
  EXPECT_EQ(device.guard_violations(), 0U);
  device.launch(program_of(device, "bytes[64] = 0;"), {}, runtime::Arguments(device.allocate(64)));
  EXPECT_EQ(device.guard_violations(), 1U);
}

TEST(Buffers, OneTooLargeNamesTheLimit) {
  const Context& context = Context::standard();
  EXPECT_THAT(
      refusal<DeviceError>([&] { context.runtime()->allocate(context.device().max_buffer_bytes + 1); }),
      HasSubstr("limit"));
}

TEST(Transfers, CopyOnlyWhereMemoryIsSeparate) {
  for (const bool separate : {false, true}) {
    const Context context = open_driver(Schedule::automatic, {.separate_memory = separate});
    EXPECT_TRUE(same(upload(reference::noise({512, 300}, 1), context), reference::noise({512, 300}, 1)));
    const std::uint64_t copied = separate || !context.device().shares_memory ? 512 * 300 : 0;
    EXPECT_EQ(context.statistics().bytes_uploaded, copied);
    EXPECT_EQ(context.statistics().bytes_downloaded, copied);
  }
}

TEST(Transfers, OverlappingFramesStayApartAndReuseTheirBuffers) {
  const FrameFormat format{PixelFormat::nv12, 640, 360};
  for (const Context& context : {open_context(Schedule::automatic, {}), open_driver(Schedule::automatic, {}),
                                 open_driver(Schedule::automatic, {.separate_memory = true})}) {
    std::vector<FrameStaging> stagings{FrameStaging(format, context), FrameStaging(format, context)};
    std::deque<Download> in_flight;
    constexpr int frames = 200;
    for (int frame = 0; frame < frames; ++frame) {
      std::ranges::fill(stagings[frame % 2].bytes(), static_cast<std::byte>(frame));
      in_flight.emplace_back(copy(stagings[frame % 2].upload().planes()[0]));
      if (in_flight.size() < 4) continue;
      const PixelView oldest = in_flight.front().pixels();
      ASSERT_EQ(std::count(oldest.row(0), oldest.row(format.height), frame - 3),
                format.width * format.height);
      in_flight.pop_front();
    }
    EXPECT_LT(context.statistics().buffers_created, 30U);
  }
}

IN_BOTH_SCHEDULES(Threads);

TEST_P(Threads, ShareAContextAndItsImages) {
  const HostImage shared_page = reference::page({301, 200}, 0);
  const Image shared = threshold(on_device(shared_page));
  const HostImage expected = reference::threshold(shared_page.view(), std::array{Threshold{}});
  std::vector<std::jthread> threads(8);
  for (int thread = 0; thread < 8; ++thread) {
    threads[thread] = std::jthread([&, thread] {
      for (int round = 0; round < 10; ++round) {
        const HostImage own = reference::page({200 + thread, 90 + round}, thread);
        EXPECT_TRUE(same(otsu(on_device(own)), reference::otsu(own.view())));
        EXPECT_TRUE(same(shared, expected));
      }
    });
  }
}

}  // namespace
}  // namespace pixkiln::test
