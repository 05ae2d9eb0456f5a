#include "io/formats.hpp"

#include <fmt/format.h>

#include "pixkiln/error.hpp"

namespace pixkiln {
namespace io {
namespace {

using namespace std::string_view_literals;

enum class Format { tiff, png, jpeg, exr, pnm, pdf, unknown };

Format recognise(Bytes bytes) {
  const std::string_view start(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  for (const std::string_view magic : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (start.starts_with(magic)) return Format::tiff;
  }
  if (start.starts_with("\x89PNG")) return Format::png;
  if (start.starts_with("\xff\xd8\xff")) return Format::jpeg;
  if (start.starts_with("v/1\x01")) return Format::exr;
  if (start.size() > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
      " \t\r\n#"sv.find(start[2]) != std::string_view::npos) {
    return Format::pnm;
  }
  return start.starts_with("%PDF") ? Format::pdf : Format::unknown;
}

class SinglePage : public Decoder {
 public:
  SinglePage(MappedFile file, PageInfo (*describe_file)(Bytes), HostImage (*decode_file)(Bytes))
      : file_(std::move(file)), describe_(describe_file), decode_(decode_file) {}
  [[nodiscard]] int pages() const override { return 1; }
  [[nodiscard]] PageInfo describe(int /*page*/) const override { return describe_(file_.bytes()); }
  [[nodiscard]] HostImage decode(int /*page*/) const override { return decode_(file_.bytes()); }

 private:
  MappedFile file_;
  PageInfo (*describe_)(Bytes);
  HostImage (*decode_)(Bytes);
};

}  // namespace

std::unique_ptr<Decoder> open_decoder(const MappedFile& file) {
  switch (recognise(file.bytes())) {
    case Format::tiff:
      return open_tiff(file);
    case Format::png:
      return std::make_unique<SinglePage>(file, describe_png, decode_png);
    case Format::jpeg:
      return std::make_unique<SinglePage>(file, describe_jpeg, decode_jpeg);
    case Format::exr:
      return open_exr(file);
    case Format::pnm:
      return std::make_unique<SinglePage>(file, describe_pnm, decode_pnm);
    case Format::pdf:
      throw BadFile("this is a PDF; use OCRmyPDF, or take its pages out with `pdfimages -all`");
    default:
      throw BadFile("this is not a TIFF, PNG, JPEG, EXR or PNM image; convert it to one of them");
  }
}

std::string page_name(const std::string& file, int page, int pages) {
  return pages > 1 ? fmt::format("{}, page {}", file, page + 1) : file;
}

void require_bytes(std::string_view format, Bytes file, std::size_t least) {
  if (file.size() >= least) return;
  throw BadFile(
      fmt::format("the {} is damaged or cut short: {} bytes are too few for the size that it claims", format,
                  file.size()));
}

bool is_image_file(const std::filesystem::path& path) try {
  return recognise(MappedFile(path).bytes()) < Format::pdf;
} catch (const FileError&) {
  return false;
}

Bytes fitting_profile(const Metadata& metadata, const Shape& shape) {
  constexpr std::size_t header_size = 128;
  constexpr std::size_t colour_space_at = 16;
  if (!metadata.icc_profile || metadata.icc_profile->size() < header_size || shape.type == Sample::bit)
    return {};
  const std::string_view space(reinterpret_cast<const char*>(metadata.icc_profile->data()) + colour_space_at,
                               4);
  return space == (shape.channels < 3 ? "GRAY" : "RGB ") ? Bytes(*metadata.icc_profile) : Bytes();
}

void set_profile(Metadata& metadata, const void* profile, std::size_t size) {
  const auto* bytes = static_cast<const std::uint8_t*>(profile);
  metadata.icc_profile = std::make_shared<std::vector<std::uint8_t>>(bytes, bytes + size);
}

}  // namespace io

ImageReader::ImageReader(const std::filesystem::path& path)
    : name_(path.string()),
      decoder_(io::blaming(name_, [&] { return io::open_decoder(MappedFile(path)); })) {}

int ImageReader::pages() const {
  return decoder_->pages();
}

HostImage ImageReader::decode(int page) const {
  if (page < 0 || page >= pages()) {
    throw ArgumentError(fmt::format("{} has no page {}; they run from 0 to {}", name_, page, pages() - 1));
  }
  return io::blaming(io::page_name(name_, page, pages()), [&] { return decoder_->decode(page); });
}

}  // namespace pixkiln
