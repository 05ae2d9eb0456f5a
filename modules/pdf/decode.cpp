// From an excerpt to pixels. A JPEG or plain rows are handed on as they are, and Poppler renders the rest.
#include <poppler-document.h>
#include <poppler-page-renderer.h>
#include <poppler-page.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "modules/pdf/excerpt.hpp"

namespace pixkiln::pdf {
namespace {

// Keeps only as many bytes as the image needs, however many its stream inflates to.
class BoundedBytes : public Pipeline {
 public:
  BoundedBytes(std::string& bytes, std::size_t most)
      : Pipeline("image", nullptr), bytes_(bytes), most_(most) {}

  void write(const unsigned char* data, std::size_t size) override {
    bytes_.append(reinterpret_cast<const char*>(data), std::min(size, most_ - bytes_.size()));
  }
  void finish() override {}

 private:
  std::string& bytes_;
  std::size_t most_;
};

bool can_decode(Object& stream, qpdf_stream_decode_level_e level) {
  bool decodable = false;
  stream.pipeStreamData(nullptr, &decodable, 0, level, true);
  return decodable;
}

bool decode_into(std::string& bytes, std::size_t most, Object& stream, qpdf_stream_decode_level_e level) {
  BoundedBytes end(bytes, most);
  bool decoded = false;
  return stream.pipeStreamData(&end, &decoded, 0, level, true);
}

// 1 for grey, 3 for RGB, and 0 for samples that need converting.
int plain_channels(const Object& image) {
  Object space = entry(image, "/ColorSpace");
  std::vector<Object> parts = items(space);
  int channels = space.isNameAndEquals("/DeviceGray") ? 1 : space.isNameAndEquals("/DeviceRGB") ? 3 : 0;
  if (parts.size() == 2 && parts[0].isNameAndEquals("/ICCBased")) {
    const double count = number_or(entry(parts[1], "/N"), 0);
    if (count == 1 || count == 3) channels = static_cast<int>(count);
  }
  const std::vector<Object> ranges = items(entry(image, "/Decode"));
  for (std::size_t end = 0; end < ranges.size(); ++end) {
    if (number_or(ranges[end], -1) != static_cast<double>(end % 2)) return 0;
  }
  return channels;
}

std::optional<io::PdfPixels> stored_pixels(Object image, io::PdfPixels pixels) {
  const double bits = number_or(entry(image, "/BitsPerComponent"), 0);
  pixels.channels = plain_channels(image);
  if (pixels.channels == 0 || (bits != 8 && (bits != 1 || pixels.channels != 1))) return {};
  pixels.bits = static_cast<int>(bits);
  pixels.is_jpeg =
      is_one_of(entry(image, "/Filter").unparseResolved(), {"/DCTDecode", "[ /DCTDecode ]"}) &&
      entry(image, "/DecodeParms").unparseResolved().find("/ColorTransform") == std::string::npos;
  if (pixels.is_jpeg) {
    decode_into(pixels.bytes, std::string::npos, image, qpdf_dl_none);
    return pixels;
  }
  if (!entry(image, "/Filter").isNull() && !can_decode(image, qpdf_dl_specialized)) return {};
  const std::size_t size =
      (static_cast<std::size_t>(pixels.width) * pixels.channels * pixels.bits + 7) / 8 * pixels.height;
  const bool is_sound = decode_into(pixels.bytes, size, image, qpdf_dl_specialized);
  if (!is_sound || pixels.bytes.size() < size) throw_damaged("an image's data ends early or is corrupt");
  return pixels;
}

// Poppler paints what it gets of these codings, and says nothing of the rest.
void check_images(QPDF& small) {
  for (Object& object : small.getAllObjects()) {
    if (!object.isStream() || !entry(object, "/Subtype").isNameAndEquals("/Image")) continue;
    std::string nothing;
    if (can_decode(object, qpdf_dl_all) && !decode_into(nothing, 0, object, qpdf_dl_all))
      throw_damaged("an image's data ends early or is corrupt");
  }
}

// The first of Poppler's complaints on this thread that means lost pixels. Most others are about fonts.
thread_local std::string image_complaint;

void hear_complaint(const std::string& message, void* /*closure*/) {
  const auto has = [&](std::string_view words) { return message.find(words) != std::string::npos; };
  const std::initializer_list<std::string_view> losses{
      "CCITTFax",   "JBIG2",          "opening JPX Stream.", "flate stream",  "LZW stream",
      "Bad image ", "Unknown filter", "Unexpected EOF",      "Out of memory", "Bogus memory"};
  if (image_complaint.empty() && std::ranges::any_of(losses, has) && !has("extraneous"))
    image_complaint = message.substr(has(": ") ? message.find(": ") + 2 : 0);
}

poppler::image rendered(const Excerpt& excerpt, poppler::image::format_enum format) {
  static std::once_flag listening;
  std::call_once(listening, [] { poppler::set_debug_error_function(hear_complaint, nullptr); });
  if (excerpt.file.size() > std::numeric_limits<int>::max())
    throw io::BadFile("the page has more than the 2 GiB of data that Poppler takes");
  image_complaint.clear();
  const std::unique_ptr<poppler::document> document(
      poppler::document::load_from_raw_data(excerpt.file.data(), static_cast<int>(excerpt.file.size())));
  const std::unique_ptr<poppler::page> page(document ? document->create_page(0) : nullptr);
  if (!page) throw_damaged("Poppler cannot open the page");
  poppler::page_renderer renderer;
  renderer.set_image_format(format);
  renderer.set_render_hint(poppler::page_renderer::antialiasing, !excerpt.is_bits && !excerpt.is_one_image);
  renderer.set_render_hint(poppler::page_renderer::text_antialiasing);
  const io::PdfPixels& wanted = excerpt.pixels;
  const poppler::image image = renderer.render_page(page.get(), excerpt.render_at.x, excerpt.render_at.y, 0,
                                                    0, wanted.width, wanted.height);
  if (!image.is_valid() || image.width() != wanted.width || image.height() != wanted.height)
    throw io::BadFile("the page is too large for Poppler to render");
  if (!image_complaint.empty()) throw_damaged(image_complaint);
  return image;
}

// In the fewest channels and bits that hold it.
io::PdfPixels reduced(const poppler::image& image, const Excerpt& excerpt) {
  const std::size_t step = image.format() == poppler::image::format_gray8 ? 1 : 3;
  const std::size_t width = image.width();
  const auto row = [&](int y) {
    return reinterpret_cast<const std::uint8_t*>(image.const_data()) +
           std::ptrdiff_t{y} * image.bytes_per_row();
  };
  bool is_grey = true;
  bool is_bits = excerpt.is_bits;
  for (int y = 0; y < image.height() && is_grey; ++y) {
    const std::uint8_t* const end = row(y) + width * step;
    for (const std::uint8_t* pixel = row(y); pixel != end; pixel += step) {
      is_grey &= pixel[0] == pixel[step / 2] && pixel[0] == pixel[step - 1];
      is_bits &= pixel[0] == 0 || pixel[0] == 255;
    }
  }
  io::PdfPixels pixels = excerpt.pixels;
  pixels.channels = is_grey ? 1 : 3;
  pixels.bits = is_grey && is_bits ? 1 : 8;
  const std::size_t row_bytes = (width * pixels.channels * pixels.bits + 7) / 8;
  pixels.bytes.resize(row_bytes * pixels.height);
  for (int y = 0; y < pixels.height; ++y) {
    const std::uint8_t* from = row(y);
    auto* to = reinterpret_cast<std::uint8_t*>(pixels.bytes.data()) + y * row_bytes;
    if (!is_grey) {
      std::copy_n(from, row_bytes, to);
    } else if (is_bits) {
      for (std::size_t x = 0; x < width; ++x) to[x / 8] |= from[x * step] & (0x80 >> x % 8);
    } else {
      for (std::size_t x = 0; x < width; ++x) to[x] = from[x * step];
    }
  }
  return pixels;
}

}  // namespace

io::PdfPixels decode(const Excerpt& excerpt) {
  QPDF small;
  small.setSuppressWarnings(true);
  small.processMemoryFile("excerpt", excerpt.file.data(), excerpt.file.size());
  bool is_grey = false;
  if (excerpt.is_one_image) {
    const Object image = entry(entry(entry(small.getAllPages()[0], "/Resources"), "/XObject"), "/Scan");
    if (std::optional<io::PdfPixels> stored = stored_pixels(image, excerpt.pixels)) return std::move(*stored);
    is_grey = entry(image, "/ColorSpace").isNameAndEquals("/DeviceGray");
  }
  check_images(small);
  return reduced(rendered(excerpt, is_grey ? poppler::image::format_gray8 : poppler::image::format_rgb24),
                 excerpt);
}

}  // namespace pixkiln::pdf
