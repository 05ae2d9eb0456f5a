// JPEG 2000, as a JP2 file or a bare codestream.
#include <fmt/format.h>
#include <openjpeg.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/stored_pages.hpp"

namespace pixkiln::io {
namespace {

using Decoded = std::unique_ptr<opj_image_t, void (*)(opj_image_t*)>;

[[noreturn]] void refuse(std::string_view cause) {
  throw BadFile(fmt::format("the JPEG 2000 is damaged, cut short or of a rare kind: {}", cause));
}

bool is_bare(Bytes file) {
  return file[0] == 0xff;
}

class Decoding {
 public:
  explicit Decoding(const StoredFile& file)
      : file_(file),
        stream_(opj_stream_default_create(OPJ_TRUE), opj_stream_destroy),
        codec_(opj_create_decompress(is_bare(file.bytes) ? OPJ_CODEC_J2K : OPJ_CODEC_JP2),
               opj_destroy_codec) {
    if (!stream_ || !codec_) throw std::bad_alloc();
    opj_stream_set_user_data(stream_.get(), this, nullptr);
    opj_stream_set_user_data_length(stream_.get(), file.bytes.size());
    opj_stream_set_read_function(stream_.get(), read);
    opj_stream_set_skip_function(stream_.get(), skip);
    opj_stream_set_seek_function(stream_.get(), seek);
    opj_set_error_handler(codec_.get(), note, this);
  }

  Decoded run() {
    opj_dparameters_t parameters{};
    opj_set_default_decoder_parameters(&parameters);
    check(opj_setup_decoder(codec_.get(), &parameters));
    if (file_.cores > 1) opj_codec_set_threads(codec_.get(), file_.cores);
    opj_image_t* head = nullptr;
    const OPJ_BOOL has_head = opj_read_header(stream_.get(), codec_.get(), &head);
    Decoded image(head, opj_image_destroy);
    check(has_head);
    file_.check_size(std::int64_t{head->x1} - head->x0, std::int64_t{head->y1} - head->y0);
    check(opj_decode(codec_.get(), stream_.get(), head));
    check(opj_end_decompress(codec_.get(), stream_.get()));
    return image;
  }

 private:
  // OpenJPEG goes on after some errors, with the tiles that it has.
  void check(OPJ_BOOL succeeded) const {
    const std::string_view cause = message_.data();
    if (succeeded == OPJ_FALSE || !cause.empty())
      refuse(cause.empty() ? "it ends early" : cause.substr(0, cause.find('\n')));
  }

  static void note(const char* text, void* self) {
    auto& message = static_cast<Decoding*>(self)->message_;
    if (message[0] == 0) std::snprintf(message.data(), message.size(), "%s", text);
  }

  static OPJ_SIZE_T read(void* to, OPJ_SIZE_T size, void* user) {
    auto& self = *static_cast<Decoding*>(user);
    const Bytes rest = self.file_.bytes.subspan(self.at_);
    if (rest.empty()) return static_cast<OPJ_SIZE_T>(-1);
    size = std::min(size, rest.size());
    std::copy_n(rest.begin(), size, static_cast<std::uint8_t*>(to));
    self.at_ += size;
    return size;
  }

  static OPJ_BOOL seek(OPJ_OFF_T place, void* user) {
    auto& self = *static_cast<Decoding*>(user);
    if (place < 0 || place > std::ssize(self.file_.bytes)) return OPJ_FALSE;
    self.at_ = place;
    return OPJ_TRUE;
  }

  static OPJ_OFF_T skip(OPJ_OFF_T count, void* user) {
    return seek(static_cast<OPJ_OFF_T>(static_cast<Decoding*>(user)->at_) + count, user) == OPJ_TRUE ? count
                                                                                                     : -1;
  }

  StoredFile file_;
  std::size_t at_ = 0;
  std::array<char, 256> message_{};
  std::unique_ptr<opj_stream_t, void (*)(opj_stream_t*)> stream_;
  std::unique_ptr<opj_codec_t, void (*)(opj_codec_t*)> codec_;
};

std::uint64_t big_endian(Bytes bytes) {
  std::uint64_t value = 0;
  for (const std::uint8_t byte : bytes) value = value << 8 | byte;
  return value;
}

// Calls visit(type, content) for each box of a row of them.
template <typename Visit>
void for_each_box(Bytes boxes, Visit visit) {
  while (boxes.size() >= 8) {
    std::uint64_t size = big_endian(boxes.first(4));
    const std::size_t head = size == 1 && boxes.size() >= 16 ? 16 : 8;
    if (head == 16) size = big_endian(boxes.subspan(8, 8));
    if (size == 0) size = boxes.size();
    if (size < head || size > boxes.size()) return;
    visit(text_of(boxes.subspan(4, 4)), boxes.subspan(head, size - head));
    boxes = boxes.subspan(size);
  }
}

// Two fractions and their exponents, in points a metre, the vertical one first.
std::optional<Resolution> resolution_of(Bytes box) {
  if (box.size() < 10) return std::nullopt;
  const auto per_inch = [&](std::size_t axis) {
    const double exact = 0.0254 * static_cast<double>(big_endian(box.subspan(4 * axis, 2))) /
                         static_cast<double>(big_endian(box.subspan(4 * axis + 2, 2))) *
                         std::pow(10, static_cast<std::int8_t>(box[8 + axis]));
    return std::round(exact * 10) / 10;
  };
  const Resolution found{per_inch(1), per_inch(0)};
  return found.x > 0 && found.y > 0 && std::isfinite(found.x + found.y) ? std::optional(found) : std::nullopt;
}

// What OpenJPEG passes over.
void read_boxes(Bytes file, StoredPage& page) {
  constexpr std::string_view exif_id = "JpgTiffExif->JP2";
  constexpr std::string_view xmp_id = "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac";
  const auto read_resolution = [&](std::string_view /*type*/, Bytes box) {
    if (!page.resolution) page.resolution = resolution_of(box);
  };
  for_each_box(file, [&](std::string_view type, Bytes box) {
    if (type == "uuid" && text_of(box).starts_with(exif_id))
      page.exif.assign(box.begin() + exif_id.size(), box.end());
    if (type == "uuid" && text_of(box).starts_with(xmp_id))
      page.xmp.assign(box.begin() + xmp_id.size(), box.end());
    if (type != "jp2h") return;
    for_each_box(box, [&](std::string_view inner, Bytes content) {
      if (inner == "res ") for_each_box(content, read_resolution);
    });
  });
}

RowEncoding encoding_of(const opj_image_t& image) {
  const std::span components(image.comps, image.numcomps);
  RowEncoding encoding{.model = components.size() < 3 ? ColourModel::grey : ColourModel::rgb};
  std::size_t colours = components.size() < 3 ? 1 : 3;
  if (image.color_space == OPJ_CLRSPC_CMYK && components.size() >= 4) {
    encoding.model = ColourModel::cmyk;
    colours = 4;
  }
  if (components.size() > colours + 1 || image.color_space == OPJ_CLRSPC_EYCC)
    refuse(fmt::format("its {} components are not grey, RGB or CMYK", components.size()));
  encoding.samples = static_cast<int>(components.size());
  constexpr int premultiplied_type = 2;
  if (components.size() > colours)
    encoding.alpha = components.back().alpha == premultiplied_type ? Alpha::premultiplied : Alpha::straight;
  for (const opj_image_comp_t& component : components) {
    if (component.data == nullptr || component.w == 0 || component.h == 0)
      refuse("a component has no pixels");
    if (component.prec < 1 || component.prec > 16)
      refuse(fmt::format("it has samples of {} bits", component.prec));
    if (component.prec > 8) encoding.bits = 16;
  }
  return encoding;
}

// Of a bare codestream, only the smaller planes of its chroma say so.
bool is_luma_and_chroma(const opj_image_t& image) {
  if (image.numcomps < 3) return false;
  return image.color_space == OPJ_CLRSPC_SYCC ||
         (image.numcomps == 3 && image.comps[0].dx < image.comps[1].dx);
}

// From 0 to the largest value of T. A smaller plane's samples are repeated.
template <typename T>
void interleave_row(const opj_image_t& image, std::size_t y, std::vector<T>& row) {
  constexpr std::uint32_t white = std::numeric_limits<T>::max();
  for (std::size_t c = 0; c < image.numcomps; ++c) {
    const opj_image_comp_t& plane = image.comps[c];
    const OPJ_INT32* samples =
        plane.data + std::min<std::size_t>(y * image.comps[0].dy / plane.dy, plane.h - 1) * plane.w;
    const int most = (1 << plane.prec) - 1;
    const int offset = plane.sgnd != 0 ? most / 2 + 1 : 0;
    for (std::size_t x = 0; x < image.comps[0].w; ++x) {
      const std::size_t at = plane.dx == image.comps[0].dx ? x : x * image.comps[0].dx / plane.dx;
      const std::uint32_t value =
          std::clamp(samples[std::min<std::size_t>(at, plane.w - 1)], -offset, most - offset) + offset;
      row[x * image.numcomps + c] = static_cast<T>(most == white ? value : (value * white + most / 2) / most);
    }
  }
}

// By Rec. 601, in full range.
template <typename T>
void make_rgb(std::vector<T>& row, std::size_t samples) {
  constexpr double white = std::numeric_limits<T>::max();
  const auto sample = [&](double value) { return static_cast<T>(std::clamp(value + 0.5, 0.0, white)); };
  for (std::size_t at = 0; at < row.size(); at += samples) {
    const double luma = row[at];
    const double blue = row[at + 1] - (white + 1) / 2;
    const double red = row[at + 2] - (white + 1) / 2;
    row[at] = sample(luma + 1.402 * red);
    row[at + 1] = sample(luma - 0.344136 * blue - 0.714136 * red);
    row[at + 2] = sample(luma + 1.772 * blue);
  }
}

template <typename T>
void give_rows(const opj_image_t& image, RowReceiver& receiver) {
  std::vector<T> row(std::size_t{image.comps[0].w} * image.numcomps);
  for (std::size_t y = 0; y < image.comps[0].h; ++y) {
    interleave_row(image, y, row);
    if (is_luma_and_chroma(image)) make_rgb(row, image.numcomps);
    receiver.take(static_cast<int>(y), reinterpret_cast<const std::uint8_t*>(row.data()));
  }
}

class Jpeg2000Pages : public StoredPages {
 public:
  explicit Jpeg2000Pages(const StoredFile& file) : file_(file) {}

  // OpenJPEG applies a palette, and so changes the count of components, only when it decodes.
  [[nodiscard]] std::optional<StoredPage> describe(int /*page*/) const override { return std::nullopt; }

  void decode(int /*page*/, RowReceiver& receiver) const override {
    const Decoded image = Decoding(file_).run();
    StoredPage page{image->comps[0].w, image->comps[0].h, encoding_of(*image)};
    if (image->icc_profile_buf != nullptr)
      page.icc_profile.assign(image->icc_profile_buf, image->icc_profile_buf + image->icc_profile_len);
    if (!is_bare(file_.bytes)) read_boxes(file_.bytes, page);
    receiver.start(page);
    page.encoding.bits == 8 ? give_rows<std::uint8_t>(*image, receiver)
                            : give_rows<std::uint16_t>(*image, receiver);
  }

 private:
  StoredFile file_;
};

std::unique_ptr<StoredPages> open(const StoredFile& file) {
  return std::make_unique<Jpeg2000Pages>(file);
}

}  // namespace

PIXKILN_MODULE_ENTRY const FormatModule PIXKILN_FORMAT_MODULE{open, nullptr};

}  // namespace pixkiln::io
