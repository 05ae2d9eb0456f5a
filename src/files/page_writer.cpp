#include "files/page_writer.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::files {
namespace {

advice::Call dividing_into_floats(int white) {
  const double scale = 1.0 / white;
  return {fmt::format("convert:to=f32,scale={:.9g}", scale),
          fmt::format("convert(IMAGE, to=\"f32\", scale=1 / {})", white),
          fmt::format("convert(IMAGE, {{.to = Sample::f32, .scale = 1.0 / {}}})", white)};
}

// A picture must look the same afterwards, which the general advice on types does not aim at.
std::string remedy_for(const Shape& shape, Types held) {
  const Sample type = shape.type;
  const bool picture = type == Sample::bit || type == Sample::u8 || type == Sample::u16 || is_float(type);
  if (!picture || held.contains(Sample::u8)) return "write a .tif, or " + advice::for_type(type, held);
  std::vector<advice::Call> calls;
  if (held.contains(Sample::f32)) {
    if (type == Sample::bit) calls.push_back(advice::plain("eight_bit"));
    calls.push_back(is_float(type) ? advice::converting(Sample::f32)
                                   : dividing_into_floats(type == Sample::u16 ? 65535 : 255));
    return "convert it to f32, in which white is 1, with " + advice::code(calls);
  }
  if (has_alpha(shape)) calls.push_back(advice::plain("over_white"));
  if (is_float(type)) calls.push_back(advice::plain("eight_bit"));
  calls.push_back(advice::plain("otsu"));
  return "make bits of it, for example with " + advice::code(calls);
}

}  // namespace

void check_options(const WriteOptions& options) {
  if (options.quality < 1 || options.quality > 100)
    throw ArgumentError(fmt::format("the JPEG quality is {}, and must be from 1 to 100", options.quality));
}

Image fitted(const Image& image, const io::Capacity& capacity, std::string_view name) {
  const bool held = capacity.types.contains(image.type());
  // Of the other types, only these two say by themselves what white is.
  const bool has_white = image.type() == Sample::bit || image.type() == Sample::u16;
  if (!held && !(has_white && capacity.types.contains(Sample::u8))) {
    throw ArgumentError(fmt::format("{} cannot hold {}; {}", name, to_string(image.shape()),
                                    remedy_for(image.shape(), capacity.types)));
  }

  Image result = capacity.alpha ? image : over_white(image);
  if (!held) result = eight_bit(result);
  if (capacity.colours == io::Colours::grey) return grey(result);
  if (capacity.colours == io::Colours::rgb && result.channels() < 3) return reorder(result, {0, 0, 0});
  return result;
}

PageWriter::PageWriter(std::filesystem::path path, const WriteOptions& options)
    : path_(std::move(path)), options_(options), format_(io::format_of_extension(path_)) {
  if (format_ == nullptr || !format_->writes()) {
    throw ArgumentError(fmt::format("{}: an image output ends in {}", path_.string(),
                                    io::extensions_where(&io::Format::writes)));
  }
  check_options(options);
}

void PageWriter::require_pages() const {
  if (format_->writes_pages()) return;
  throw ArgumentError(fmt::format("{} can hold one page, and there are more; write a {}", path_.string(),
                                  io::extensions_where(&io::Format::writes_pages)));
}

DownloadedPage PageWriter::fetch(const Image& image) const {
  DownloadedPage page{Download(fitted(image, format_->capacity, path_.native())), image.metadata()};
  std::ignore = page.download.pixels();
  return page;
}

ReadyPage PageWriter::compress(DownloadedPage page) const {
  if (!format_->writes_pages()) return page;
  return io::blaming(path_.string(),
                     [&] { return format_->compress_page(page.download.pixels(), page.metadata, options_); });
}

void PageWriter::add(const ReadyPage& page, std::size_t expected_pages) {
  if (!file_) file_ = std::make_unique<OutputFile>(path_);
  if (format_->writes_pages()) {
    if (!pages_) pages_ = format_->start_pages(expected_pages, options_, *file_);
    return pages_->add(std::get<io::CompressedPage>(page));
  }
  const auto& [download, metadata] = std::get<DownloadedPage>(page);
  const PixelView pixels = download.pixels();
  if (!format_->writes_rows()) return format_->encode(pixels, metadata, options_, *file_);
  format_->start_rows(pixels.shape, metadata, options_, *file_)->add(pixels);
}

void PageWriter::commit() {
  if (pages_) pages_->finish();
  pages_.reset();
  file_->commit();
  file_.reset();
}

void PageWriter::discard() {
  pages_.reset();
  file_.reset();
}

}  // namespace pixkiln::files
