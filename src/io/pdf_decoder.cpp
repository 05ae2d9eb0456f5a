#include "io/pdf_decoder.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "io/codecs.hpp"
#include "io/orientation.hpp"
#include "io/rows.hpp"

namespace pixkiln::io {
namespace {

PdfModule module_for_reading() try { return pdf_module("this is PDF"); } catch (const FileError& error) {
  // The caller adds the file's name.
  throw BadFile(error.what());
}

HostImage stored_image(const PdfPixels& pixels) {
  const Bytes bytes(reinterpret_cast<const std::uint8_t*>(pixels.bytes.data()), pixels.bytes.size());
  if (pixels.is_jpeg) return decode_embedded_jpeg(bytes);
  RowDecoder rows({.model = pixels.channels == 1 ? ColourModel::grey : ColourModel::rgb,
                   .bits = pixels.bits,
                   .samples = pixels.channels},
                  pixels.width, pixels.height);
  HostImage image(rows.shape());
  const std::size_t stride = bytes.size() / pixels.height;
  for (int y = 0; y < pixels.height; ++y) rows.decode(bytes.data() + y * stride, image.row(y));
  return image;
}

HostImage shown_image(const PdfPixels& pixels) {
  HostImage image = stored_image(pixels);
  // A JPEG may have another size than the PDF says, and still fills the page.
  const Resolution resolution{pixels.resolution.x * image.shape().width / pixels.width,
                              pixels.resolution.y * image.shape().height / pixels.height};
  image.metadata = {resolution};
  return upright(std::move(image), pixels.orientation);
}

class PdfDecoder : public Decoder {
 public:
  explicit PdfDecoder(const Input& file)
      : input(module_for_reading().open(
            {file.bytes(), [file] { file.forget_pages(); }, check_size, check_pages})) {}

  [[nodiscard]] int pages() const override { return input->pages(); }

  // Only the pixels show whether a rendered page has colour.
  [[nodiscard]] PageInfo describe(int page) const override {
    const HostImage image = decode(page);
    return {image.shape(), image.metadata};
  }

  [[nodiscard]] HostImage decode(int page) const override {
    return shown_image(input->pixels(page, Annotations::painted));
  }

  const std::shared_ptr<PdfInput> input;
};

}  // namespace

std::unique_ptr<Decoder> open_pdf(Input file) {  // NOLINT(performance-unnecessary-value-param)
  return std::make_unique<PdfDecoder>(file);
}

std::shared_ptr<PdfInput> pdf_of(const ImageFile& file) {
  const auto* decoder = dynamic_cast<const PdfDecoder*>(file.decoder().get());
  return decoder != nullptr ? decoder->input : nullptr;
}

HostImage decode_without_annotations(const ImageFile& file, int page) {
  return blaming(file.name_of(page),
                 [&] { return shown_image(pdf_of(file)->pixels(page, Annotations::left_out)); });
}

bool is_pdf(const std::filesystem::path& path) {
  const Format* format = format_of_file(path);
  return format != nullptr && format->open == open_pdf;
}

std::string why_pdfs_are_unreadable() try {
  module_for_reading();
  return {};
} catch (const BadFile& error) {
  return error.what();
}

}  // namespace pixkiln::io
