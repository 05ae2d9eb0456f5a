// PDF with one image, or some layers, on each page. Pages are written as they come.
#include <fmt/format.h>
#include <zlib.h>

#include "base/layout.hpp"
#include "io/codecs.hpp"
#include "io/formats.hpp"
#include "io/group4.hpp"

namespace pixkiln::io {
namespace {

// The page tree is named by each page and written last, so its number is fixed.
constexpr int catalog_object = 1;
constexpr int tree_object = 2;
// The page itself, and its content.
constexpr std::size_t objects_before_images = 2;

std::vector<std::uint8_t> deflated(const PixelView& pixels) {
  // The last of zlib's fast levels.
  constexpr int level = 3;
  std::vector<std::uint8_t> rows(pixels.shape.row_bytes() * pixels.shape.height);
  copy_rows(pixels, rows.data(), pixels.shape.row_bytes());
  uLongf size = compressBound(rows.size());
  std::vector<std::uint8_t> stream(size);
  if (compress2(stream.data(), &size, rows.data(), rows.size(), level) != Z_OK) throw std::bad_alloc();
  stream.resize(size);
  return stream;
}

std::array<double, 2> in_points(const CompressedPage& page, Point pixels) {
  constexpr double points_per_inch = 72;
  const Resolution resolution =
      page.metadata.resolution.value_or(Resolution{default_page_dpi, default_page_dpi});
  return {pixels.x * points_per_inch / resolution.x, pixels.y * points_per_inch / resolution.y};
}

// The operators that set a layer's colour and place. A PDF's y runs upwards.
std::string placing(const CompressedPage& page, const CompressedLayer& layer) {
  const auto& [area, colour] = layer.place;
  const auto [width, height] = in_points(page, {area.width, area.height});
  const auto [left, bottom] = in_points(page, {area.x, page.shape.height - area.y - area.height});
  std::string place = fmt::format("{:.4f} 0 0 {:.4f} {:.4f} {:.4f} cm", width, height, left, bottom);
  if (layer.shape.type != Sample::bit) return place;
  const auto [red, green, blue] = colour;
  // A printer then uses its black ink alone.
  if (red == green && green == blue) return fmt::format("{:.4f} g {}", red / 255.0, place);
  return fmt::format("{:.4f} {:.4f} {:.4f} rg {}", red / 255.0, green / 255.0, blue / 255.0, place);
}

std::string group4_entries(const Shape& shape) {
  return fmt::format(
      "/BitsPerComponent 1 /Filter /CCITTFaxDecode /DecodeParms << /K -1 /Columns {} /Rows {} >>",
      shape.width, shape.height);
}

std::string byte_entries(const Shape& shape, std::string_view filter) {
  return fmt::format("/ColorSpace /Device{} /BitsPerComponent 8 /Filter /{}",
                     shape.channels == 1 ? "Gray" : "RGB", filter);
}

class PdfWriter : public PageEncoder {
 public:
  explicit PdfWriter(std::function<void(std::string_view)> sink);

  void add(const CompressedPage& page) override;
  void finish() override;

 private:
  [[nodiscard]] std::size_t next_object() const { return tree_object + offsets_.size() + 1; }
  void add_layers(const CompressedPage& page);
  void write_page(const CompressedPage& page, std::string_view images, std::string_view content);
  void write_image(const Shape& shape, std::string_view entries, Bytes bytes);
  void write(std::string_view text);
  void write_object(std::string_view entries);
  void write_stream(std::string_view entries, std::string_view content);

  std::function<void(std::string_view)> sink_;
  std::size_t written_ = 0;
  /// Of the objects, whose numbers start after those of the catalog and the page tree.
  std::vector<std::size_t> offsets_;
  /// The numbers of the objects that are pages.
  std::vector<std::size_t> pages_;
};

PdfWriter::PdfWriter(std::function<void(std::string_view)> sink) : sink_(std::move(sink)) {
  // The second line marks the file as binary.
  write("%PDF-1.4\n%\xe2\xe3\xcf\xd3\n");
}

void PdfWriter::write(std::string_view text) {
  sink_(text);
  written_ += text.size();
}

void PdfWriter::write_object(std::string_view entries) {
  offsets_.push_back(written_);
  write(fmt::format("{} 0 obj\n<< {} >>\nendobj\n", tree_object + offsets_.size(), entries));
}

void PdfWriter::write_stream(std::string_view entries, std::string_view content) {
  offsets_.push_back(written_);
  write(fmt::format("{} 0 obj\n<< {}/Length {} >>\nstream\n", tree_object + offsets_.size(), entries,
                    content.size()));
  write(content);
  write("\nendstream\nendobj\n");
}

void PdfWriter::write_page(const CompressedPage& page, std::string_view images, std::string_view content) {
  const auto [width, height] = in_points(page, {page.shape.width, page.shape.height});
  pages_.push_back(next_object());
  write_object(
      fmt::format("/Type /Page /Parent {} 0 R /MediaBox [0 0 {:.4f} {:.4f}] /Contents {} 0 R "
                  "/Resources << /XObject << {}>> >>",
                  tree_object, width, height, next_object() + 1, images));
  write_stream("", content);
}

void PdfWriter::write_image(const Shape& shape, std::string_view entries, Bytes bytes) {
  write_stream(fmt::format("/Type /XObject /Subtype /Image /Width {} /Height {} {} ", shape.width,
                           shape.height, entries),
               text_of(bytes));
}

void PdfWriter::add(const CompressedPage& page) {
  if (!page.layers.empty()) return add_layers(page);
  const Shape& shape = page.shape;
  const auto [width, height] = in_points(page, {shape.width, shape.height});
  write_page(page, fmt::format("/Scan {} 0 R ", next_object() + objects_before_images),
             fmt::format("q {:.4f} 0 0 {:.4f} 0 0 cm /Scan Do Q", width, height));
  write_image(shape,
              shape.type == Sample::bit ? "/ColorSpace /DeviceGray " + group4_entries(shape)
                                        : byte_entries(shape, "FlateDecode"),
              page.strips[0]);
}

void PdfWriter::add_layers(const CompressedPage& page) {
  std::string images;
  std::string content;
  for (std::size_t number = 0; number < page.layers.size(); ++number) {
    images += fmt::format("/Layer{} {} 0 R ", number, next_object() + objects_before_images + number);
    content += fmt::format("q {} /Layer{} Do Q\n", placing(page, page.layers[number]), number);
  }
  write_page(page, images, content);
  for (const auto& [place, shape, bytes] : page.layers) {
    write_image(shape,
                shape.type == Sample::bit ? "/ImageMask true " + group4_entries(shape)
                                          : byte_entries(shape, "DCTDecode"),
                bytes);
  }
}

void PdfWriter::finish() {
  const std::size_t catalog = written_;
  write(fmt::format("{} 0 obj\n<< /Type /Catalog /Pages {} 0 R >>\nendobj\n", catalog_object, tree_object));
  const std::size_t tree = written_;
  write(fmt::format("{} 0 obj\n<< /Type /Pages /Count {} /Kids [", tree_object, pages_.size()));
  for (const std::size_t page : pages_) write(fmt::format("{} 0 R\n", page));
  write("] >>\nendobj\n");

  const std::size_t table = written_;
  offsets_.insert(offsets_.begin(), {catalog, tree});
  write(fmt::format("xref\n0 {}\n0000000000 65535 f \n", offsets_.size() + 1));
  for (const std::size_t offset : offsets_) write(fmt::format("{:010} 00000 n \n", offset));
  write(fmt::format("trailer\n<< /Size {} /Root {} 0 R >>\nstartxref\n{}\n%%EOF\n", offsets_.size() + 1,
                    catalog_object, table));
}

}  // namespace

CompressedPage compress_pdf_page(const PixelView& pixels, const Metadata& metadata,
                                 const WriteOptions& /*options*/) {
  CompressedPage page{pixels.shape, metadata};
  page.strips.push_back(pixels.shape.type == Sample::bit ? encode_group4(pixels) : deflated(pixels));
  return page;
}

std::vector<std::uint8_t> compress_pdf_layer(const PixelView& pixels) {
  // A background has no text whose edges would ring, so it bears a lower quality than a whole page.
  constexpr int quality = 50;
  return pixels.shape.type == Sample::bit ? encode_group4(pixels) : compress_jpeg(pixels, quality);
}

std::unique_ptr<PageEncoder> start_pdf_pages(std::size_t /*expected_pages*/, const WriteOptions& /*options*/,
                                             const Output& file) {
  return start_pdf_pages_into([file](std::string_view bytes) { file.write(bytes); });
}

std::unique_ptr<PageEncoder> start_pdf_pages_into(std::function<void(std::string_view)> write) {
  return std::make_unique<PdfWriter>(std::move(write));
}

}  // namespace pixkiln::io
