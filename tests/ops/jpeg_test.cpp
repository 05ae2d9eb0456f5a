#include <fstream>

#include "files/prepared_page.hpp"
#include "ops/jpeg/decode.hpp"
#include "tests/device_test.hpp"
#include "tests/reference/jpeg_files.hpp"

namespace pixkiln::test {
namespace {

using reference::jpeg_file;
using reference::JpegKind;
using FileBytes = std::vector<std::uint8_t>;

IN_BOTH_SCHEDULES(Jpeg);

io::ImageFile opened(FileBytes content) {
  return {"it", io::Input(std::move(content))};
}

std::optional<Image> decoded_alone(const io::ImageFile& file, const Context& context) {
  const std::optional<CodedJpeg> coded = file.coded_jpeg();
  return coded ? jpeg::decode(std::array{&*coded}, context)[0] : std::nullopt;
}

testing::AssertionResult decodes_as_libjpeg(const FileBytes& content, const Context& context) {
  const io::ImageFile file = opened(content);
  const std::optional<Image> image = decoded_alone(file, context);
  return image ? same(*image, file.decode(0)) : testing::AssertionFailure() << "it was left to libjpeg";
}

TEST_P(Jpeg, HasLibjpegsBytesForEachKindInOneBatch) {
  constexpr std::array<std::pair<int, int>, 5> samplings{{{1, 1}, {2, 1}, {1, 2}, {2, 2}, {4, 1}}};
  std::vector<io::ImageFile> files;
  std::vector<CodedJpeg> coded;
  for (int i = 0; i < 120; ++i) {
    const Shape shape{pick(5, i % 7 == 0 ? 400 : 70), pick(1, 90), i % 6 == 5 ? 1 : 3};
    const auto [across, down] = samplings.at(i % samplings.size());
    const JpegKind kind{across, down, i % 4 == 0 ? 100 : pick(5, 98), pick(0, 1) * pick(1, 9),
                        pick(0, 1) == 1};
    const HostImage pixels = i % 3 == 0 ? reference::noise(shape, i) : reference::photo(shape, i);
    files.push_back(opened(jpeg_file(pixels.view(), kind)));
    coded.push_back(files.back().coded_jpeg().value());
  }
  std::vector<const CodedJpeg*> batch(coded.size());
  std::ranges::transform(coded, batch.begin(), [](const CodedJpeg& each) { return &each; });
  const std::vector<std::optional<Image>> images = jpeg::decode(batch, context());
  for (std::size_t i = 0; i < files.size(); ++i) {
    ASSERT_TRUE(images[i]) << "file " << i;
    EXPECT_TRUE(same(images[i].value(), files[i].decode(0))) << "file " << i;
  }
}

TEST_P(Jpeg, FindsItsWayThroughFlatAreas) {
  const HostImage page =
      reference::paint({1600, 1200, 3}, [](int x, int y, int) { return y > 1100 && x % 7 < 2 ? 0 : 255; });
  for (const bool own_codes : {false, true}) {
    EXPECT_TRUE(decodes_as_libjpeg(jpeg_file(page.view(), {.own_codes = own_codes}), context()));
    EXPECT_TRUE(decodes_as_libjpeg(jpeg_file(page.view(), {1, 1, 85, 0, own_codes}), context()));
  }
}

TEST_P(Jpeg, IsTurnedAsItsTagSays) {
  const FileBytes plain = jpeg_file(reference::photo({37, 22, 3}, 1).view());
  for (std::uint8_t orientation = 1; orientation <= 8; ++orientation) {
    FileBytes tagged = plain;
    tagged.insert(tagged.begin() + 2,
                  {0xff, 0xe1, 0, 34,   'E', 'x', 'i', 'f', 0, 0, 'M', 'M',         0, 42, 0, 0, 0, 8,
                   0,    1,    1, 0x12, 0,   3,   0,   0,   0, 1, 0,   orientation, 0, 0,  0, 0, 0, 0});
    ASSERT_EQ(opened(tagged).describe(0).shape.width, orientation < 5 ? 37 : 22);
    EXPECT_TRUE(decodes_as_libjpeg(tagged, context())) << int{orientation};
  }
}

// --gtest_repeat makes this a longer run, under Oclgrind too.
TEST_P(Jpeg, AcceptsDamageOnlyWhereLibjpegGivesTheSameBytes) {
  const HostImage pixels = reference::photo({45, 35, 3}, 1);
  std::mt19937 random(pick(0, INT32_MAX));
  int accepted = 0;
  int refused = 0;
  for (int i = 0; i < 200; ++i) {
    const FileBytes content =
        reference::damaged(jpeg_file(pixels.view(), {2, 2, 90, i % 2 * 2, i % 3 == 0}), random);
    std::optional<Image> image;
    if (!refusal<FileError>([&] { image = decoded_alone(opened(content), context()); }).empty()) continue;
    ++(image ? accepted : refused);
    if (image) {
      EXPECT_TRUE(same(*image, opened(content).decode(0)));
    }
  }
  EXPECT_GT(accepted, 0);
  EXPECT_GT(refused, 0);
}

TEST_P(Jpeg, LeavesTheVerdictOnALostSectorToLibjpeg) {
  FileBytes content = jpeg_file(reference::photo({600, 400, 3}, 1).view());
  std::fill_n(content.begin() + std::ssize(content) / 2, 512, 0);
  EXPECT_THAT(refusal<FileError>([&] { decode(content, context()); }),
              testing::HasSubstr("the JPEG is damaged"));
}

bool launches_jpeg_kernels(Schedule schedule, const std::function<void(const Context&)>& work) {
  std::atomic<bool> launched = false;
  ContextOptions options{.device = driver_request()};
  options.schedule = schedule;
  options.on_launch = [&](const Launch& launch) {
    if (launch.summary.starts_with("jpeg_join")) launched = true;
  };
  work(Context(options));
  return launched;
}

TEST(JpegInJobs, IsDecodedByAGpuAloneWithTheSameResults) {
  const TemporaryFolder folder;
  std::vector<std::filesystem::path> files;
  for (int i = 0; i < 3; ++i) {
    FileBytes content = jpeg_file(reference::photo({640, 400, 3}, i).view());
    // libjpeg puts up with a byte too many, and so takes this one.
    if (i == 1) content.insert(content.end() - 2, 0x55);
    std::ofstream(files.emplace_back(folder / (std::to_string(i) + ".jpg")), std::ios::binary)
        .write(reinterpret_cast<const char*>(content.data()), std::ssize(content));
  }
  const Context& cpu = context_for(Schedule::cpu);
  const std::vector<BatchInput> inputs(files.begin(), files.end());
  const auto numbers_of = [&](const Context& context) {
    const Tensor batch = load_batch(inputs, {.width = 30, .height = 20}, context).on_host();
    const auto* numbers = static_cast<const float*>(batch.data());
    return std::vector(numbers, numbers + inputs.size() * 3 * 30 * 20);
  };
  const std::vector<std::function<void(const Context&)>> uses{
      [&](const Context& context) {
        EXPECT_TRUE(same(read(files[1], context), ImageReader(files[1]).decode()));
      },
      [&](const Context& context) { EXPECT_EQ(numbers_of(context), numbers_of(cpu)); },
      [&](const Context& context) {
        run(files[0], {}, folder / "out.ppm", context);
        EXPECT_TRUE(same(read(folder / "out.ppm", cpu), ImageReader(files[0]).decode()));
      },
      [&](const Context& context) {
        blend({{files[0]}}, folder / "out.tif", {}, context);
        EXPECT_TRUE(same(over_white(read(folder / "out.tif", cpu)), ImageReader(files[0]).decode()));
      }};
  for (const auto& use : uses) EXPECT_TRUE(launches_jpeg_kernels(Schedule::gpu, use));
  EXPECT_FALSE(launches_jpeg_kernels(Schedule::cpu, uses[0]));
}

}  // namespace
}  // namespace pixkiln::test
