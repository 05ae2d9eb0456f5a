#include "io/image_file.hpp"
#include "ops/jpeg/decode.hpp"
#include "tensors/batch_picture.hpp"
#include "tests/checks/families.hpp"
#include "tests/reference/jpeg_files.hpp"

namespace pixkiln::checks {
namespace {

// In one batch. The first `sound` must decode, and any other that does must have libjpeg's pixels too.
void require_libjpegs_pixels(const std::vector<io::ImageFile>& files, std::size_t sound,
                             const Context& context) {
  std::vector<CodedJpeg> coded;
  coded.reserve(files.size());
  std::vector<const CodedJpeg*> batch;
  batch.reserve(files.size());
  for (const io::ImageFile& file : files) batch.push_back(&coded.emplace_back(file.coded_jpeg().value()));
  const std::vector<std::optional<Image>> images = jpeg::decode(batch, context);
  for (std::size_t i = 0; i < files.size(); ++i) {
    require(images[i] || i >= sound, "the verdict on a sound JPEG");
    if (images[i]) require_same("a JPEG", *images[i], files[i].decode(0));
  }
}

void check_jpeg(const Context& context) {
  const HostImage colour = noise({21, 19, 3}, 1);
  std::vector<io::ImageFile> files;
  const auto add = [&](std::vector<std::uint8_t> content) {
    try {
      const io::ImageFile file("a JPEG", io::Input(std::move(content)));
      if (file.coded_jpeg()) files.push_back(file);
    } catch (const FileError&) {
      // Its header is damaged, so it never reaches a device.
      return;
    }
  };
  const std::vector<std::uint8_t> usual = reference::jpeg_file(colour.view());
  add(usual);
  add(reference::jpeg_file(noise({19, 9}, 1).view(), {.restart_mcus = 2, .own_codes = true}));
  require(files.size() == 2, "the kind of a JPEG");
  std::mt19937 random(
      1);  // NOLINT(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): the same each time.
  for (int i = 0; i < 4; ++i) add(reference::damaged(usual, random));
  require_libjpegs_pixels(files, 2, context);
}

void check_tensor(const Context& context) {
  const tensors::PictureMaker maker({.width = 5, .height = 5, .fit = BatchFit::pad, .background = 2.0 / 255},
                                    context);
  const HostImage picture = noise({5, 3, 3}, 1);
  const std::vector<std::uint8_t> file = encode(upload(picture.view(), context), "ppm");
  std::vector<float> planes(maker.bytes() / sizeof(float));
  maker.make({"a picture", io::Input(file)}, reinterpret_cast<std::byte*>(planes.data()));
  for (int i = 0; i < std::ssize(planes); ++i) {
    const int y = i / 5 % 5 - 1;
    const double expected = y >= 0 && y < 3 ? sample(picture.view(), i % 5, y, i / 25) : 2;
    require(std::abs(planes[i] * 255 - expected) < 1e-3, "a tensor");
  }
}

}  // namespace

std::vector<Check> file_checks() {
  return {{"jpeg", check_jpeg}, {"tensor", check_tensor}};
}

}  // namespace pixkiln::checks
