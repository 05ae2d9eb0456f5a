#include "io/formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "io/codecs.hpp"

namespace pixkiln::io {
namespace {

using namespace std::string_view_literals;

bool has_at(std::string_view content, std::size_t offset, std::initializer_list<std::string_view> choices) {
  const std::string_view rest = content.substr(std::min(offset, content.size()));
  return std::ranges::any_of(choices, [&](std::string_view choice) { return rest.starts_with(choice); });
}

// HEIC and AVIF share MP4's container, whose first box names the kind of file.
bool has_brand(std::string_view content, std::initializer_list<std::string_view> brands) {
  return has_at(content, 4, {"ftyp"}) && has_at(content, 8, brands);
}

// The two letters alone might start a text. The size of the second header is below 256.
bool starts_like_bmp(std::string_view content) {
  return content.starts_with("BM") && has_at(content, 15, {"\0\0\0"sv});
}

// The extension says whether a PNM that is written has bits, grey or colour.
Format pnm_named(std::string_view extension, Capacity capacity) {
  return {.name = "PNM",
          .extensions = {extension},
          .recognises = starts_like_pnm,
          .open = open_pnm,
          .capacity = capacity,
          .encode = encode_pnm};
}

const std::vector<Format>& formats() {
  using enum Sample;
  static const std::vector<Format> table{
      {.name = "TIFF",
       .extensions = {".tif", ".tiff"},
       .recognises =
           [](auto content) {
             return has_at(content, 0, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv});
           },
       .open = open_tiff,
       .capacity = {.alpha = true, .positions = Positions::not_negative},
       .seeks = true,
       .start_rows = start_tiff,
       .compress_page = compress_tiff_page,
       .start_pages = start_tiff_pages},
      {.name = "PDF",
       .extensions = {".pdf"},
       .recognises = [](auto content) { return content.starts_with("%PDF"); },
       .open = open_pdf,
       .capacity = {.types = {bit, u8}, .true_size = true, .text = true},
       .compress_page = compress_pdf_page,
       .start_pages = start_pdf_pages,
       .compress_layer = compress_pdf_layer},
      {.name = "PNG",
       .extensions = {".png"},
       .recognises = [](auto content) { return content.starts_with("\x89PNG"); },
       .open = open_png,
       .capacity = {.types = {bit, u8, u16}, .alpha = true, .positions = Positions::any},
       .start_rows = start_png},
      {.name = "JPEG",
       .extensions = {".jpg", ".jpeg"},
       .recognises = [](auto content) { return content.starts_with("\xff\xd8\xff"); },
       .open = open_jpeg,
       .capacity = {.types = {u8}},
       .start_rows = start_jpeg,
       .omissions = jpeg_omissions},
      {.name = "EXR",
       .extensions = {".exr"},
       .recognises = [](auto content) { return content.starts_with("v/1\x01"); },
       .open = open_exr,
       .capacity = {.types = {f32}, .alpha = true, .positions = Positions::any},
       .seeks = true,
       .start_rows = start_exr},
      pnm_named(".pbm", {.types = {bit}}),
      pnm_named(".pgm", {.types = {u8, u16}, .colours = Colours::grey}),
      pnm_named(".ppm", {.types = {u8, u16}, .colours = Colours::rgb}),
      pnm_named(".pnm", {.types = {bit, u8, u16}}),
      {.name = "WebP",
       .extensions = {".webp"},
       .recognises = [](auto content) { return content.starts_with("RIFF") && has_at(content, 8, {"WEBP"}); },
       .open = open_webp,
       .capacity = {.types = {u8}, .alpha = true},
       .start_rows = start_webp},
      {.name = "HEIC",
       .extensions = {".heic", ".heif"},
       .recognises =
           [](auto content) {
             return has_brand(content, {"heic", "heix", "hevc", "mif1", "msf1"});
           },
       .open = open_heif},
      {.name = "AVIF",
       .extensions = {".avif"},
       .recognises =
           [](auto content) {
             return has_brand(content, {"avif", "avis"});
           },
       .open = open_heif},
      {.name = "JPEG 2000",
       .extensions = {".jp2", ".j2k", ".jpf", ".jpx"},
       .recognises =
           [](auto content) {
             return has_at(content, 0, {"\0\0\0\x0cjP  "sv, "\xff\x4f\xff\x51"});
           },
       .open = open_jpeg2000},
      {.name = "BMP", .extensions = {".bmp"}, .recognises = starts_like_bmp, .open = open_bmp},
      {.name = "GIF",
       .extensions = {".gif"},
       .recognises =
           [](auto content) {
             return has_at(content, 0, {"GIF87a", "GIF89a"});
           },
       .open = open_gif},

      // These are known only so that a message can name them.
      {.name = "JPEG XL",
       .recognises =
           [](auto content) {
             return has_at(content, 0, {"\0\0\0\x0cJXL "sv, "\xff\x0a"});
           }},
      {.name = "JBIG2", .recognises = [](auto content) { return content.starts_with("\x97JB2"); }},
      {.name = "DjVu", .recognises = [](auto content) { return content.starts_with("AT&TFORM"); }},
      {.name = "PSD", .recognises = [](auto content) { return content.starts_with("8BPS"); }},
      {.name = "PAM", .recognises = [](auto content) { return content.starts_with("P7\n"); }},
  };
  return table;
}

template <typename Matches>
const Format* find_format(Matches matches) {
  const auto found = std::ranges::find_if(formats(), matches);
  return found == formats().end() ? nullptr : &*found;
}

std::string as_alternatives(std::vector<std::string_view> words) {
  words.erase(std::unique(words.begin(), words.end()), words.end());
  if (words.size() == 1) return std::string(words[0]);
  return fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

}  // namespace

const Format* format_of_content(Bytes content) {
  return find_format([&](const Format& format) { return format.recognises(text_of(content)); });
}

const Format* format_of_extension(const std::filesystem::path& path) {
  const std::string extension = lowercase(path.extension().string());
  return find_format(
      [&](const Format& format) { return std::ranges::count(format.extensions, extension) > 0; });
}

const Format* format_of_file(const std::filesystem::path& path) try {
  return format_of_content(MappedFile(path).bytes());
} catch (const FileError&) {
  return nullptr;
}

bool is_image_file(const std::filesystem::path& path) {
  const Format* format = format_of_file(path);
  return format != nullptr && format->open != nullptr;
}

std::string readable_formats() {
  std::vector<std::string_view> names;
  for (const Format& format : formats()) {
    if (format.open != nullptr) names.push_back(format.name);
  }
  return as_alternatives(std::move(names));
}

std::string extensions_where(const std::function<bool(const Format&)>& wanted) {
  std::vector<std::string_view> extensions;
  for (const Format& format : formats()) {
    if (!format.extensions.empty() && wanted(format)) extensions.push_back(format.extensions[0]);
  }
  return as_alternatives(std::move(extensions));
}

std::string why_unreadable(const Format* format) {
  if (format == nullptr) return fmt::format("this is not a {} image", readable_formats());
  return fmt::format("this is {}, which cannot be read; convert it to PNG or TIFF", format->name);
}

}  // namespace pixkiln::io
