#include "pixkiln/files.hpp"

#include "base/resolution.hpp"
#include "files/page_writer.hpp"
#include "files/prepared_page.hpp"

namespace pixkiln {
namespace {

// Shrinking a scan lowers its resolution below any scanner's, and it is still the same sheet.
bool is_shrunk_sheet(const Resolution& resolution, const Shape& shape) {
  // A sheet of A4 as a thumbnail of about 100 pixels.
  constexpr double least_dpi = 10;
  return std::min(resolution.x, resolution.y) >= least_dpi &&
         longer_side_inches(shape, resolution) <= longest_sheet_inches &&
         std::max(resolution.x, resolution.y) < io::default_page_dpi;
}

files::DownloadedPage fetch_page(const files::PageWriter& writer, const Image& image) {
  files::DownloadedPage page = writer.fetch(image);
  if (auto& resolution = page.metadata.resolution; resolution && writer.format().capacity.true_size) {
    if (!is_plausible(*resolution, image.shape()) && !is_shrunk_sheet(*resolution, image.shape()))
      resolution.reset();
  }
  return page;
}

}  // namespace

ImageReader::ImageReader(const std::filesystem::path& path)
    : name_(path.string()), decoder_(io::ImageFile::of_file_or_pipe(path).decoder()) {}

ImageReader::ImageReader(std::vector<std::uint8_t> content, std::string name)
    : name_(std::move(name)), decoder_(io::ImageFile(name_, io::Input(std::move(content))).decoder()) {}

int ImageReader::pages() const {
  return decoder_->pages();
}

HostImage ImageReader::decode(int page) const {
  return io::ImageFile(name_, decoder_).decode(page);
}

HostImage ImageReader::decode_with(const ReadOptions& options, int page) const {
  if (std::min(options.min_width, options.min_height) < 0)
    throw ArgumentError("min_width and min_height must not be negative");
  return io::ImageFile(name_, decoder_).decode(page, options);
}

Image ImageReader::read(int page, const Context& context) const {
  return files::load(io::ImageFile(name_, decoder_), page, context);
}

Palette ImageReader::palette(int page) const {
  return io::ImageFile(name_, decoder_).palette(page);
}

std::vector<std::string> ImageReader::notices() const {
  return io::ImageFile(name_, decoder_).notices();
}

Image read(const std::filesystem::path& path, const Context& context) {
  return files::load(io::ImageFile::of_file_or_pipe(path), 0, context);
}

Image decode(std::span<const std::uint8_t> content, const Context& context) {
  return files::load(io::ImageFile("the bytes", io::Input::borrowing(content)), 0, context);
}

void write(const Image& image, const std::filesystem::path& path, const WriteOptions& options) {
  files::PageWriter writer(path, options);
  writer.add(writer.compress(fetch_page(writer, image)));
  writer.commit();
}

std::vector<std::uint8_t> encode(const Image& image, std::string_view format, const WriteOptions& options) {
  WriteOptions stated = options;
  stated.format = format;
  files::PageWriter writer(format, stated);
  return writer.in_memory(fetch_page(writer, image));
}

}  // namespace pixkiln
