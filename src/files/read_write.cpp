#include "pixkiln/files.hpp"

#include "base/resolution.hpp"
#include "files/page_writer.hpp"
#include "io/image_file.hpp"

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

}  // namespace

ImageReader::ImageReader(const std::filesystem::path& path)
    : name_(path.string()), decoder_(io::ImageFile(path).decoder()) {}

int ImageReader::pages() const {
  return decoder_->pages();
}

HostImage ImageReader::decode(int page) const {
  return io::ImageFile(name_, decoder_).decode(page);
}

std::vector<std::string> ImageReader::notices() const {
  return io::ImageFile(name_, decoder_).notices();
}

Image read(const std::filesystem::path& path, const Context& context) {
  return upload(ImageReader(path).decode(), context);
}

void write(const Image& image, const std::filesystem::path& path, const WriteOptions& options) {
  files::PageWriter writer(path, options);
  files::DownloadedPage page = writer.fetch(image);
  if (auto& resolution = page.metadata.resolution; resolution && writer.format().capacity.true_size) {
    if (!is_plausible(*resolution, image.shape()) && !is_shrunk_sheet(*resolution, image.shape()))
      resolution.reset();
  }
  writer.add(writer.compress(std::move(page)));
  writer.commit();
}

}  // namespace pixkiln
