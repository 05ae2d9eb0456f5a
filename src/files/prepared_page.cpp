#include "files/prepared_page.hpp"

#include "ops/jpeg/decode.hpp"
#include "runtime/device.hpp"

namespace pixkiln::files {

bool decodes_jpeg(const Context& context) {
  const runtime::Device& device = *context.runtime();
  // Tests ask for a GPU's schedule on a CPU, to take a GPU's paths.
  return !device.is_native() && device.schedule() == Schedule::gpu;
}

PreparedPage::PreparedPage(HostImage pixels)
    : bytes_(pixels.stride() * pixels.shape().height), content_(std::move(pixels)) {}

PreparedPage::PreparedPage(const io::ImageFile& file, CodedJpeg jpeg)
    : bytes_(padded_stride(jpeg.shape) * jpeg.shape.height), content_(Coded{file, std::move(jpeg)}) {}

PreparedPage::PreparedPage(const io::ImageFile& file, int page, std::int64_t least_coded_pixels)
    : content_(file) {
  std::optional<CodedJpeg> jpeg = page == 0 ? file.coded_jpeg() : std::nullopt;
  const bool stays_coded = jpeg && std::int64_t{jpeg->shape.width} * jpeg->shape.height >= least_coded_pixels;
  *this = stays_coded ? PreparedPage(file, std::move(*jpeg)) : PreparedPage(file.decode(page));
}

void PreparedPage::decode_together(std::span<PreparedPage* const> pages, const Context& context) {
  if (!decodes_jpeg(context)) return;
  std::vector<const CodedJpeg*> jpegs;
  for (const PreparedPage* page : pages) {
    if (page->is_coded()) jpegs.push_back(&std::get<Coded>(page->content_).jpeg);
  }
  std::vector<std::optional<Image>> images = jpeg::decode(jpegs, context);
  auto image = images.begin();
  for (PreparedPage* page : pages) {
    if (!page->is_coded()) continue;
    const io::ImageFile file = std::get<Coded>(page->content_).file;
    if (std::optional<Image>& decoded = *image++) {
      page->content_ = std::move(*decoded);
    } else {
      page->content_ = file;
    }
  }
}

Image PreparedPage::to_device(const Context& context) && {
  decode_together(std::array{this}, context);
  auto content = std::move(content_);
  if (auto* image = std::get_if<Image>(&content)) return std::move(*image);
  if (auto* pixels = std::get_if<HostImage>(&content)) return upload(std::move(*pixels), context);
  const auto* coded = std::get_if<Coded>(&content);
  return upload((coded != nullptr ? coded->file : std::get<io::ImageFile>(content)).decode(0), context);
}

Image load(const io::ImageFile& file, int page, const Context& context) {
  return decodes_jpeg(context) ? PreparedPage(file, page).to_device(context)
                               : upload(file.decode(page), context);
}

}  // namespace pixkiln::files
