// HEIC and AVIF. Each image of the top level is a page, with the primary one first.
#include <fmt/format.h>
#include <libheif/heif.h>

#include <algorithm>

#include "io/stored_pages.hpp"

namespace pixkiln::io {
namespace {

using Handle = std::unique_ptr<heif_image_handle, void (*)(const heif_image_handle*)>;

// libheif does not promise that threads can share one.
class Container {
 public:
  explicit Container(Bytes file) : file_(file), context_(heif_context_alloc(), heif_context_free) {
    if (!context_) throw std::bad_alloc();
    check(heif_context_read_from_memory_without_copy(context_.get(), file.data(), file.size(), nullptr));
  }

  [[nodiscard]] std::string_view brand() const { return text_of(file_).substr(8, 4); }

  void check(const heif_error& error) const {
    if (error.code == heif_error_Ok) return;
    const std::string_view name = brand().starts_with("avi") ? "AVIF" : "HEIC";
    if (error.subcode == heif_suberror_Unsupported_codec ||
        error.code > heif_error_Color_profile_does_not_exist) {
      throw BadFile(fmt::format("libheif has no decoder for this {} ({}); install libheif-plugin-{}", name,
                                error.message, name == "AVIF" ? "dav1d" : "libde265"));
    }
    throw BadFile(fmt::format("the {} is damaged, cut short or of a rare kind: {}", name, error.message));
  }

  [[nodiscard]] std::vector<heif_item_id> images() const {
    heif_item_id primary = 0;
    check(heif_context_get_primary_image_ID(context_.get(), &primary));
    const int count = heif_context_get_number_of_top_level_images(context_.get());
    std::vector<heif_item_id> found(count);
    heif_context_get_list_of_top_level_image_IDs(context_.get(), found.data(), count);
    std::erase(found, primary);
    found.insert(found.begin(), primary);
    return found;
  }

  [[nodiscard]] Handle handle(heif_item_id image) const {
    heif_image_handle* found = nullptr;
    check(heif_context_get_image_handle(context_.get(), image, &found));
    return {found, heif_image_handle_release};
  }

  [[nodiscard]] StoredPage describe(const heif_image_handle* image) const {
    const int bits = heif_image_handle_get_luma_bits_per_pixel(image);
    StoredPage page{.width = heif_image_handle_get_width(image),
                    .height = heif_image_handle_get_height(image),
                    .encoding = {.model = ColourModel::rgb, .samples = 3},
                    .upright = true};
    if (bits > 8 && bits <= 16) {
      page.encoding.bits = 16;
      page.encoding.maximum = (1 << bits) - 1;
    }
    if (heif_image_handle_has_alpha_channel(image) != 0) {
      page.encoding.samples = 4;
      page.encoding.alpha =
          heif_image_handle_is_premultiplied_alpha(image) != 0 ? Alpha::premultiplied : Alpha::straight;
    }
    page.icc_profile.resize(heif_image_handle_get_raw_color_profile_size(image));
    if (!page.icc_profile.empty())
      check(heif_image_handle_get_raw_color_profile(image, page.icc_profile.data()));
    read_metadata(image, page);
    return page;
  }

 private:
  void read_metadata(const heif_image_handle* image, StoredPage& page) const {
    const int count = heif_image_handle_get_number_of_metadata_blocks(image, nullptr);
    std::vector<heif_item_id> blocks(count);
    heif_image_handle_get_list_of_metadata_block_IDs(image, nullptr, blocks.data(), count);
    for (const heif_item_id block : blocks) {
      const bool is_exif = std::string_view(heif_image_handle_get_metadata_type(image, block)) == "Exif";
      if (!is_exif && std::string_view(heif_image_handle_get_metadata_content_type(image, block)) !=
                          "application/rdf+xml")
        continue;
      std::vector<std::uint8_t>& bytes = is_exif ? page.exif : page.xmp;
      if (!bytes.empty()) continue;
      bytes.resize(heif_image_handle_get_metadata_size(image, block));
      if (!bytes.empty()) check(heif_image_handle_get_metadata(image, block, bytes.data()));
      if (!is_exif || bytes.size() < 4) continue;
      // It starts with the distance to its TIFF header.
      const std::size_t skipped =
          4 + (std::size_t{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3]);
      bytes.erase(bytes.begin(),
                  bytes.begin() + static_cast<std::ptrdiff_t>(std::min(skipped, bytes.size())));
    }
  }

  Bytes file_;
  std::unique_ptr<heif_context, void (*)(heif_context*)> context_;
};

// Such colours are stated by numbers, which no other format here carries.
bool has_wide_colours(const heif_image_handle* image) {
  heif_color_profile_nclx* stated = nullptr;
  if (heif_image_handle_get_raw_color_profile_size(image) > 0 ||
      heif_image_handle_get_nclx_color_profile(image, &stated).code != heif_error_Ok)
    return false;
  const bool wide = stated->color_primaries >= heif_color_primaries_ITU_R_BT_2020_2_and_2100_0 ||
                    stated->transfer_characteristics >= heif_transfer_characteristic_ITU_R_BT_2100_0_PQ;
  heif_nclx_color_profile_free(stated);
  return wide;
}

class HeifPages : public StoredPages {
 public:
  explicit HeifPages(const StoredFile& file) : file_(file) {
    const Container container(file.bytes);
    images_ = container.images();
    file.check_pages(images_.size());
    if (container.brand() == "avis" || container.brand() == "msf1" || container.brand() == "hevc")
      omissions_.emplace_back(animation_notice);
    if (has_wide_colours(container.handle(images_[0]).get()))
      omissions_.emplace_back(
          "its colours are HDR or wider than sRGB, and are read as they are, so they will look dull");
  }

  [[nodiscard]] int pages() const override { return static_cast<int>(images_.size()); }

  [[nodiscard]] std::optional<StoredPage> describe(int page) const override {
    const Container container(file_.bytes);
    return container.describe(container.handle(images_[page]).get());
  }

  void decode(int number, RowReceiver& receiver) const override {
    const Container container(file_.bytes);
    const Handle handle = container.handle(images_[number]);
    const StoredPage page = container.describe(handle.get());
    file_.check_size(page.width, page.height);
    const bool alpha = page.encoding.samples == 4;
    const heif_chroma layout =
        page.encoding.bits == 8
            ? (alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB)
            : (alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE);
    heif_image* decoded = nullptr;
    container.check(heif_decode_image(handle.get(), &decoded, heif_colorspace_RGB, layout, nullptr));
    const std::unique_ptr<heif_image, void (*)(const heif_image*)> image(decoded, heif_image_release);
    int stride = 0;
    const std::uint8_t* rows = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
    if (rows == nullptr || heif_image_get_width(decoded, heif_channel_interleaved) < page.width ||
        heif_image_get_height(decoded, heif_channel_interleaved) < page.height)
      container.check(
          {heif_error_Invalid_input, heif_suberror_Unspecified, "its picture is smaller than it claims"});
    receiver.start(page);
    for (int y = 0; y < page.height; ++y) receiver.take(y, rows + std::ptrdiff_t{stride} * y);
  }

  [[nodiscard]] std::vector<std::string> omissions() const override { return omissions_; }

 private:
  StoredFile file_;
  std::vector<heif_item_id> images_;
  std::vector<std::string> omissions_;
};

std::unique_ptr<StoredPages> open(const StoredFile& file) {
#if LIBHEIF_NUMERIC_VERSION >= 0x010d0000
  // It loads the decoders, which are plugins.
  [[maybe_unused]] static const heif_error started = heif_init(nullptr);
#endif
  return std::make_unique<HeifPages>(file);
}

}  // namespace

PIXKILN_MODULE_ENTRY const FormatModule PIXKILN_FORMAT_MODULE{open, nullptr};

}  // namespace pixkiln::io
