// PDF with one image on each page. Pages are written as they come.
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
constexpr std::size_t first_page_object = 3;
constexpr std::size_t objects_per_page = 3;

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

class PdfWriter : public PageEncoder {
 public:
  explicit PdfWriter(OutputFile& file);

  void add(const CompressedPage& page) override;
  void finish() override;

 private:
  void write(std::string_view text);
  void write_object(std::string_view entries);
  void write_stream(std::string_view entries, std::string_view content);

  OutputFile& file_;
  std::size_t written_ = 0;
  /// Of the objects, whose numbers start after those of the catalog and the page tree.
  std::vector<std::size_t> offsets_;
};

PdfWriter::PdfWriter(OutputFile& file) : file_(file) {
  // The second line marks the file as binary.
  write("%PDF-1.4\n%\xe2\xe3\xcf\xd3\n");
}

void PdfWriter::write(std::string_view text) {
  file_.write(text);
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

void PdfWriter::add(const CompressedPage& page) {
  constexpr double points_per_inch = 72;
  const Shape& shape = page.shape;
  const Resolution resolution =
      page.metadata.resolution.value_or(Resolution{default_page_dpi, default_page_dpi});
  const double width = shape.width * points_per_inch / resolution.x;
  const double height = shape.height * points_per_inch / resolution.y;
  const std::size_t number = first_page_object + offsets_.size();
  write_object(
      fmt::format("/Type /Page /Parent {} 0 R /MediaBox [0 0 {:.4f} {:.4f}] /Contents {} 0 R "
                  "/Resources << /XObject << /Scan {} 0 R >> >>",
                  tree_object, width, height, number + 1, number + 2));
  write_stream("", fmt::format("q {:.4f} 0 0 {:.4f} 0 0 cm /Scan Do Q", width, height));
  const std::string coding =
      shape.type == Sample::bit
          ? fmt::format("1 /Filter /CCITTFaxDecode /DecodeParms << /K -1 /Columns {} /Rows {} >>",
                        shape.width, shape.height)
          : "8 /Filter /FlateDecode";
  write_stream(
      fmt::format(
          "/Type /XObject /Subtype /Image /Width {} /Height {} /ColorSpace /Device{} /BitsPerComponent {} ",
          shape.width, shape.height, shape.channels == 1 ? "Gray" : "RGB", coding),
      text_of(page.strips[0]));
}

void PdfWriter::finish() {
  const std::size_t catalog = written_;
  write(fmt::format("{} 0 obj\n<< /Type /Catalog /Pages {} 0 R >>\nendobj\n", catalog_object, tree_object));
  const std::size_t tree = written_;
  write(fmt::format("{} 0 obj\n<< /Type /Pages /Count {} /Kids [", tree_object,
                    offsets_.size() / objects_per_page));
  for (std::size_t i = 0; i < offsets_.size(); i += objects_per_page)
    write(fmt::format("{} 0 R\n", first_page_object + i));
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

std::unique_ptr<PageEncoder> start_pdf_pages(std::size_t /*expected_pages*/, const WriteOptions& /*options*/,
                                             OutputFile& file) {
  return std::make_unique<PdfWriter>(file);
}

}  // namespace pixkiln::io
