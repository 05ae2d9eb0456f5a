#include "jobs/page_writer.hpp"

#include <fmt/format.h>

#include <map>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace jobs {

std::optional<FileType> file_type(const std::filesystem::path& path) {
  static const std::map<std::string, FileType> types{
      {".tif", FileType::tiff}, {".tiff", FileType::tiff}, {".pdf", FileType::pdf}, {".png", FileType::png},
      {".jpg", FileType::jpeg}, {".jpeg", FileType::jpeg}, {".exr", FileType::exr}, {".pbm", FileType::pbm},
      {".pgm", FileType::pgm},  {".ppm", FileType::ppm},   {".pnm", FileType::pnm}};
  const auto found = types.find(lowercase(path.extension().string()));
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

PageWriter::PageWriter(std::filesystem::path path, const WriteOptions& options)
    : path_(std::move(path)), options_(options) {
  const auto type = file_type(path_);
  if (!type) {
    throw ArgumentError(fmt::format(
        "{}: an image output ends in .tif, .pdf, .png, .jpg, .exr, .pbm, .pgm or .ppm", path_.string()));
  }
  if (options.quality < 1 || options.quality > 100) {
    throw ArgumentError(fmt::format("the JPEG quality is {}, and must be from 1 to 100", options.quality));
  }
  type_ = *type;
}

void PageWriter::require_pages() const {
  if (type_ == FileType::tiff || type_ == FileType::pdf) return;
  throw ArgumentError(
      fmt::format("{} can hold one page, and there are more; write a .tif or .pdf", path_.string()));
}

Image PageWriter::fit(const Image& image) const {
  if (type_ == FileType::tiff) return image;
  const auto refuse = [&](std::string_view remedy) {
    return ArgumentError(
        fmt::format("{} cannot hold {}; {}", path_.string(), to_string(image.shape()), remedy));
  };
  const Sample type = image.type();
  if (type_ == FileType::exr) {
    if (type != Sample::f32) throw refuse("convert it to f32, in which white is 1");
    return image;
  }
  if (type_ == FileType::pbm && type != Sample::bit) throw refuse("make bits of it with otsu or threshold");
  if (type != Sample::bit && type != Sample::u8 && type != Sample::u16)
    throw refuse("write a .tif, or convert it to u8 or u16");
  switch (type_) {
    case FileType::png:
      return image;
    case FileType::pdf:
      return type == Sample::bit ? image : eight_bit(over_white(image));
    case FileType::jpeg:
      return eight_bit(over_white(image));
    case FileType::pgm:
      return grey(over_white(image));
    case FileType::ppm:
      return image.channels() < 3 ? reorder(grey(over_white(image)), {0, 0, 0}) : over_white(image);
    default:
      return over_white(image);
  }
}

DownloadedPage PageWriter::fetch(const Image& image) const {
  DownloadedPage page{Download(fit(image)), image.metadata()};
  std::ignore = page.download.pixels();
  return page;
}

ReadyPage PageWriter::compress(DownloadedPage page) const {
  if (type_ != FileType::tiff && type_ != FileType::pdf) return page;
  return io::blaming(path_.string(), [&]() -> ReadyPage {
    if (type_ == FileType::pdf) return io::compress_pdf_page(page.download.pixels(), page.metadata);
    return io::compress_tiff_page(page.download.pixels(), page.metadata, options_.compression);
  });
}

void PageWriter::open(std::size_t expected_pages) {
  if (file_) return;
  file_ = std::make_unique<OutputFile>(path_);
  tiff_ = std::make_unique<io::TiffWriter>(*file_, expected_pages);
  if (type_ == FileType::pdf) pdf_ = std::make_unique<io::PdfWriter>(*file_);
}

void PageWriter::add(const ReadyPage& page) {
  open();
  if (const auto* compressed = std::get_if<io::TiffPage>(&page)) return tiff_->add(*compressed);
  if (const auto* compressed = std::get_if<io::PdfPage>(&page)) return pdf_->add(*compressed);
  const auto& [download, metadata] = std::get<DownloadedPage>(page);
  if (type_ == FileType::png) return io::encode_png(download.pixels(), metadata, *file_);
  if (type_ == FileType::jpeg) return io::encode_jpeg(download.pixels(), metadata, options_.quality, *file_);
  if (type_ == FileType::exr) return io::encode_exr(download.pixels(), metadata, *file_);
  io::encode_pnm(download.pixels(), *file_);
}

void PageWriter::commit() {
  if (pdf_) pdf_->finish();
  tiff_.reset();
  file_->commit();
  discard();
}

void PageWriter::discard() {
  pdf_.reset();
  tiff_.reset();
  file_.reset();
}

}  // namespace jobs

Image read(const std::filesystem::path& path, const Context& context) {
  return upload(ImageReader(path).decode(), context);
}

void write(const Image& image, const std::filesystem::path& path, const WriteOptions& options) {
  jobs::PageWriter writer(path, options);
  writer.add(writer.compress(writer.fetch(image)));
  writer.commit();
}

}  // namespace pixkiln
