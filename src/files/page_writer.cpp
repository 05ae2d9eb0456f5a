#include "files/page_writer.hpp"

#include <fmt/format.h>

#include "base/cores.hpp"
#include "base/layout.hpp"
#include "io/deflate.hpp"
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

io::CompressedPage compress_layers(const DownloadedLayers& fetched, const Metadata& metadata,
                                   const io::Format& format) {
  io::CompressedPage page{fetched.shape, metadata};
  page.layers.resize(fetched.layers.size());
  share_out(page.layers.size(), [&](std::size_t number) {
    const auto& [download, place] = fetched.layers[number];
    page.layers[number] = {place, download.pixels().shape, format.compress_layer(download.pixels())};
  });
  return page;
}

const io::Format& format_to_write(const std::filesystem::path& path, const std::string& stated) {
  const io::Format* format = io::format_of_extension(
      stated.empty() ? path : std::filesystem::path((stated.starts_with('.') ? "any" : "any.") + stated));
  if (format != nullptr && format->writes()) return *format;
  const std::string known = io::extensions_where(&io::Format::writes);
  if (!stated.empty()) throw ArgumentError(fmt::format("the format is '{}', and must be {}", stated, known));
  throw ArgumentError(fmt::format("{}: an image output ends in {}", path.string(), known));
}

}  // namespace

void check_options(const WriteOptions& options) {
  if (options.quality < 1 || options.quality > 100)
    throw ArgumentError(
        fmt::format("the quality of JPEG and WebP is {}, and must be from 1 to 100", options.quality));
  if (options.level && (*options.level < 0 || *options.level > io::best_deflate_level))
    throw ArgumentError(
        fmt::format("the PNG level is {}, and must be from 0 to {}", *options.level, io::best_deflate_level));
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
    : path_(std::move(path)), options_(options), format_(&format_to_write(path_, options.format)) {
  check_options(options);
}

void PageWriter::require_pages() const {
  if (format_->writes_pages()) return;
  throw ArgumentError(fmt::format("{} can hold one page, and there are more; write a {}", path_.string(),
                                  io::extensions_where(&io::Format::writes_pages)));
}

DownloadedPage PageWriter::fetch(const Image& image) const {
  const Download download(fitted(image, format_->capacity, path_.native()));
  std::ignore = download.pixels();
  return {download, image.metadata()};
}

DownloadedPage PageWriter::fetch(const page::RenderedPage& rendered) const {
  const Image& image = rendered.page.image;
  if (!rendered.parts || !format_->writes_layers()) return fetch(image);
  const auto split = page::split_into_layers(image, *rendered.parts);
  if (const auto* bits = std::get_if<Image>(&split)) return fetch(*bits);
  DownloadedLayers fetched{image.shape()};
  for (const page::Layer& layer : std::get<page::Layers>(split))
    fetched.layers.push_back({Download(layer.image), {layer.area, layer.colour}});
  for (const DownloadedLayer& layer : fetched.layers) std::ignore = layer.download.pixels();
  return {std::move(fetched), image.metadata()};
}

ReadyPage PageWriter::compress(DownloadedPage page) const {
  if (!format_->writes_pages()) return page;
  return io::blaming(path_.string(), [&] {
    if (const auto* layers = std::get_if<DownloadedLayers>(&page.content))
      return compress_layers(*layers, page.metadata, *format_);
    return format_->compress_page(std::get<Download>(page.content).pixels(), page.metadata, options_);
  });
}

io::Output PageWriter::output() {
  if (memory_) return {path_.string(), memory_->stream()};
  if (!file_) {
    file_ = std::make_unique<OutputFile>(path_);
    if (format_->seeks && (path_ == "-" || ftello(file_->stream()) < 0))
      waiting_ = io::open_waiting_file(file_->name());
  }
  return {file_->name(), waiting_ ? waiting_.get() : file_->stream()};
}

void PageWriter::add(const ReadyPage& page, std::size_t expected_pages) {
  if (format_->writes_pages()) {
    if (!pages_) pages_ = format_->start_pages(expected_pages, options_, output());
    return pages_->add(std::get<io::CompressedPage>(page));
  }
  const auto& [content, metadata] = std::get<DownloadedPage>(page);
  const PixelView pixels = std::get<Download>(content).pixels();
  if (!format_->writes_rows()) return format_->encode(pixels, metadata, options_, output());
  format_->start_rows(pixels.shape, metadata, options_, output())->add(pixels);
}

void PageWriter::add_entry(io::PdfEntry added) {
  if (!pages_) pages_ = std::make_unique<io::PdfAssembler>(output());
  dynamic_cast<io::PdfAssembler&>(*pages_).add_entry(std::move(added));
}

void PageWriter::end_pages() {
  if (pages_) pages_->finish();
  pages_.reset();
}

void PageWriter::commit() {
  end_pages();
  if (waiting_) io::copy_waiting_file(waiting_.get(), *file_);
  file_->commit();
  discard();
}

std::vector<std::uint8_t> PageWriter::in_memory(DownloadedPage page) {
  // No format comes near this, even for noise in a single column.
  const Shape shape = std::get<Download>(page.content).pixels().shape;
  std::size_t most_bytes =
      4 *
          padded_stride(
              with_samples(shape, shape.channels, shape.type == Sample::bit ? Sample::u8 : shape.type)) *
          shape.height +
      (1 << 20);
  for (const auto& block : {page.metadata.icc_profile, page.metadata.exif, page.metadata.xmp})
    most_bytes += block ? 4 * block->size() : 0;
  memory_ = std::make_unique<io::MemoryStream>(most_bytes);
  add(compress(std::move(page)));
  end_pages();
  const Bytes content = memory_->content(path_.native());
  return {content.begin(), content.end()};
}

void PageWriter::discard() {
  pages_.reset();
  waiting_.reset();
  file_.reset();
}

}  // namespace pixkiln::files
