#include <sys/mman.h>

#include <cstring>

#include "pixkiln/interop.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Wrap);

// Pixels that end where readable memory does, so that one byte too many is a crash.
class AtTheEdge {
 public:
  AtTheEdge(const HostImage& pixels, std::size_t stride)
      : memory_(static_cast<std::byte*>(
            mmap(nullptr, 2 * half, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    const Shape& shape = pixels.shape();
    std::byte* start = memory_ + half - stride * (shape.height - 1) - shape.row_bytes();
    for (int y = 0; y < shape.height; ++y) std::memcpy(start + stride * y, pixels.row(y), shape.row_bytes());
    mprotect(memory_ + half, half, PROT_NONE);
    view = {shape, start, stride};
  }
  AtTheEdge(const AtTheEdge&) = delete;
  AtTheEdge& operator=(const AtTheEdge&) = delete;
  ~AtTheEdge() { munmap(memory_, 2 * half); }

  PixelView view;

 private:
  static constexpr std::size_t half = 1 << 20;
  std::byte* memory_;
};

TEST_P(Wrap, HostMemoryOfAnyStrideIsReadNoFurtherThanItGoes) {
  const Context sharing = open_context(GetParam(), {});
  const HostImage colour = reference::page({53, 21, 3}, 1);
  const AtTheEdge memory(colour, 163);
  const Image image = wrap(memory.view, sharing);
  for (const char* operation :
       {"grey", "sqrt", "otsu", "resize:width=20", "box_blur", "flip", "pyramid_down"}) {
    const ImageFunction apply = parse_operation(operation);
    EXPECT_TRUE(same(apply(crop(image, {1, 1})), download(apply(crop(on_device(colour), {1, 1})))))
        << operation;
  }
  EXPECT_EQ(sum(image), sum(on_device(colour)));
  if (sharing.device().shares_memory) {
    EXPECT_EQ(sharing.statistics().bytes_uploaded, 0U);
  }

  for (const auto& [type, stride] : {std::pair{Sample::bit, 8}, {Sample::f32, 215}}) {
    const HostImage pixels = reference::noise({53, 21, 1, type}, 1);
    const AtTheEdge other(pixels, stride);
    EXPECT_TRUE(same(copy(wrap(other.view, sharing)), pixels));
  }
}

TEST_P(Wrap, ADownloadOwnsItsPixels) {
  for (const Context& sharing : {open_context(GetParam(), {}), open_driver(GetParam(), {})}) {
    HostImage pixels = reference::noise({64, 70}, 1);
    const Download kept(wrap(pixels.view(), sharing));
    const PixelView arrived = kept.pixels();
    std::memset(pixels.row(0), 0, 64);
    EXPECT_TRUE(same(arrived, reference::noise({64, 70}, 1).view()));
  }
}

TEST_P(Wrap, BuffersPassBothWaysOnTheContextItself) {
  std::array<float, 3> values{1, 4, 9};
  cl_mem buffer =
      clCreateBuffer(opencl_context(context()), CL_MEM_COPY_HOST_PTR, sizeof values, values.data(), nullptr);
  const Image image = wrap(buffer, {3, 1, 1, Sample::f32}, {0, sizeof values}, context());
  clReleaseMemObject(buffer);
  EXPECT_TRUE(same(image, row_of(Sample::f32, {1, 4, 9})));
  const ExposedBuffer roots(sqrt(image));
  ASSERT_EQ(clEnqueueReadBuffer(opencl_queue(context()), roots.buffer(), CL_TRUE, roots.layout().offset,
                                sizeof values, values.data(), 0, nullptr, nullptr),
            CL_SUCCESS);
  EXPECT_THAT(values, testing::ElementsAre(1, 2, 3));
}

TEST_P(Wrap, BuffersPassBothWaysOnTheCallersQueue) {
  cl_context theirs = opencl_context(context());
  cl_command_queue queue = opencl_queue(context());
  const Context adopted = adopt(theirs, queue, {.schedule = GetParam()});
  EXPECT_EQ(opencl_queue(adopted), queue);
  EXPECT_EQ(adopted.device().name, open_driver(GetParam(), {}).device().name);

  std::array<float, 8> values{9, 1, 4, 9, 16, 25, 36, 49};
  cl_mem buffer = clCreateBuffer(theirs, CL_MEM_COPY_HOST_PTR, sizeof values, values.data(), nullptr);
  const Shape shape{3, 2, 1, Sample::f32};
  const Image image = wrap(buffer, shape, {4, 16}, adopted);
  EXPECT_REFUSED(wrap(buffer, shape, {8, 16}, adopted), "does not fit a buffer of 32 bytes");
  EXPECT_REFUSED(wrap(buffer, shape, {2, 16}, adopted), "multiples of 4");
  EXPECT_REFUSED(wrap(buffer, shape, {4, 16}, Context::standard()), "another OpenCL context");
  EXPECT_REFUSED(adopt(opencl_context(Context::standard()), queue), "another context");
  EXPECT_EQ(ExposedBuffer(image).buffer(), buffer);
  clReleaseMemObject(buffer);

  const ExposedBuffer roots(sqrt(image));
  std::array<float, 3> row{};
  ASSERT_EQ(clEnqueueReadBuffer(queue, roots.buffer(), CL_TRUE, roots.layout().offset + roots.layout().stride,
                                sizeof row, row.data(), 0, nullptr, nullptr),
            CL_SUCCESS);
  EXPECT_THAT(row, testing::ElementsAre(5, 6, 7));
  EXPECT_EQ(adopted.statistics().launches, 1U);
  EXPECT_EQ(adopted.statistics().bytes_uploaded + adopted.statistics().bytes_downloaded, 0U);
}

}  // namespace
}  // namespace pixkiln::test
