// The formats that come as StoredPages: BMP, and those of the modules.
#include <fmt/format.h>

#include "base/cores.hpp"
#include "base/limits.hpp"
#include "io/codecs.hpp"
#include "io/inks.hpp"
#include "io/orientation.hpp"
#include "io/stored_pages.hpp"

namespace pixkiln::io {
namespace {

struct StoredHead {
  explicit StoredHead(const StoredPage& page) : rows(page.encoding, page.width, page.height) {
    metadata.resolution = page.resolution;
    if (!page.icc_profile.empty()) set_profile(metadata, page.icc_profile.data(), page.icc_profile.size());
    const int tagged = read_exif(page.exif, metadata);
    if (!page.upright) orientation = tagged;
    read_xmp(page.xmp, metadata);
  }

  RowDecoder rows;
  Metadata metadata;
  int orientation = 1;
};

class ImageMaker : public RowReceiver {
 public:
  explicit ImageMaker(const ReadOptions& options) : options_(options) {}

  void start(const StoredPage& page) override {
    head_.emplace(page);
    if (options_.indices) head_->rows.keep_indices();
    apply_ink_profile(head_->metadata, head_->rows);
    image_.emplace(head_->rows.shape()).metadata = without_ink_profile(head_->metadata);
  }
  void take(int y, const std::uint8_t* row) override { head_->rows.decode(row, image_->row(y)); }
  HostImage finish() { return upright(std::move(image_.value()), head_->orientation); }

 private:
  ReadOptions options_;
  std::optional<StoredHead> head_;
  std::optional<HostImage> image_;
};

class StoredDecoder : public Decoder {
 public:
  StoredDecoder(Input file, std::unique_ptr<StoredPages> (*open)(const StoredFile&))
      : file_(std::move(file)), pages_(open({file_.bytes(), check_size, check_pages, core_count()})) {}

  [[nodiscard]] int pages() const override { return pages_->pages(); }

  [[nodiscard]] PageInfo describe(int page) const override {
    if (const std::optional<StoredPage> stored = pages_->describe(page)) {
      const StoredHead head(*stored);
      return upright(PageInfo{head.rows.shape(), head.metadata}, head.orientation);
    }
    const HostImage image = decode(page);
    return {image.shape(), image.metadata};
  }

  [[nodiscard]] HostImage decode(int page) const override { return decode_with(page, {}); }

  [[nodiscard]] HostImage decode_with(int page, const ReadOptions& options) const override {
    ImageMaker maker(options);
    pages_->decode(page, maker);
    return maker.finish();
  }

  [[nodiscard]] Palette palette(int page) const override {
    return pages_->describe(page).value_or(StoredPage{}).encoding.palette;
  }

  [[nodiscard]] std::vector<std::string> omissions() const override { return pages_->omissions(); }

 private:
  Input file_;
  std::unique_ptr<StoredPages> pages_;
};

constexpr const char* format_entry = PIXKILN_QUOTE(PIXKILN_FORMAT_MODULE);
constexpr std::string_view converting_first = "convert the file to PNG or TIFF";
constexpr Module webp_module{"webp", format_entry, "libwebpdemux2 and libwebpmux3", "libwebp-dev",
                             converting_first};
constexpr Module heif_module{"heif", format_entry, "libheif1", "libheif-dev", converting_first};
constexpr Module jpeg2000_module{"jpeg2000", format_entry, "libopenjp2-7", "libopenjp2-7-dev",
                                 converting_first};
constexpr Module gif_module{"gif", format_entry, "libgif7", "libgif-dev", converting_first};

FormatModule format_module(const Module& module, const std::string& need) {
  return *static_cast<const FormatModule*>(load_module(module, need));
}

std::unique_ptr<Decoder> open_with(const Module& module, Input file) {
  const auto loaded = [&] {
    try {
      return format_module(module, fmt::format("this is {}", format_of_content(file.bytes())->name));
    } catch (const FileError& error) {
      // The caller adds the file's name.
      throw BadFile(error.what());
    }
  }();
  return std::make_unique<StoredDecoder>(std::move(file), loaded.open);
}

// libwebp takes only a whole picture.
class WebpEncoder : public RowEncoder {
 public:
  WebpEncoder(const Shape& shape, Metadata metadata, WriteOptions options, Output file)
      : module_(format_module(webp_module, file.name() + ": this is WebP")),
        picture_(with_samples(shape, has_alpha(shape) ? 4 : 3, shape.type)),
        metadata_(std::move(metadata)),
        options_(std::move(options)),
        file_(std::move(file)) {}

  void add(const PixelView& rows) override {
    for (int y = 0; y < rows.shape.height; ++y) store_row(rows.row(y), rows.shape.channels);
    const Shape& shape = picture_.shape();
    if (rows_done_ < shape.height) return;
    const std::vector<std::uint8_t> exif = exif_to_write(metadata_, shape);
    const std::vector<std::uint8_t> bytes = blaming(file_.name(), [&] {
      return module_.encode({picture_.view(), fitting_profile(metadata_, shape), exif,
                             metadata_.xmp ? Bytes(*metadata_.xmp) : Bytes(), options_.quality,
                             options_.lossless});
    });
    file_.write(text_of(bytes));
  }

 private:
  void store_row(const std::uint8_t* from, int channels) {
    const Shape& shape = picture_.shape();
    std::uint8_t* to = picture_.row(rows_done_++);
    if (channels == shape.channels) {
      std::copy_n(from, shape.row_bytes(), to);
      return;
    }
    for (int x = 0; x < shape.width; ++x, from += channels, to += shape.channels) {
      std::fill_n(to, 3, from[0]);
      if (has_alpha(shape)) to[3] = from[1];
    }
  }

  FormatModule module_;
  HostImage picture_;
  Metadata metadata_;
  WriteOptions options_;
  Output file_;
  int rows_done_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> open_bmp(Input file) {
  return std::make_unique<StoredDecoder>(std::move(file), bmp_pages);
}

std::unique_ptr<Decoder> open_webp(Input file) {
  return open_with(webp_module, std::move(file));
}

std::unique_ptr<Decoder> open_heif(Input file) {
  return open_with(heif_module, std::move(file));
}

std::unique_ptr<Decoder> open_jpeg2000(Input file) {
  return open_with(jpeg2000_module, std::move(file));
}

std::unique_ptr<Decoder> open_gif(Input file) {
  return open_with(gif_module, std::move(file));
}

std::unique_ptr<RowEncoder> start_webp(const Shape& shape, const Metadata& metadata,
                                       const WriteOptions& options, const Output& file) {
  constexpr int longest_webp_side = 16383;
  if (std::max(shape.width, shape.height) > longest_webp_side) {
    throw FileError(
        fmt::format("{}: WebP holds at most {} pixels a side, and the image is {}x{}; write .tif or .png",
                    file.name(), longest_webp_side, shape.width, shape.height));
  }
  return std::make_unique<WebpEncoder>(shape, metadata, options, file);
}

}  // namespace pixkiln::io
