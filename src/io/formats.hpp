// The table of image formats: how each is recognised, read and written, and what it holds.
#pragma once

#include <functional>

#include "base/advice.hpp"
#include "io/decoder.hpp"
#include "io/encoder.hpp"

namespace pixkiln::io {

enum class Colours { grey_or_rgb, grey, rgb };
enum class Positions { none, not_negative, any };

/// In a format whose pages have a true size, a page without a resolution has this one.
inline constexpr double default_page_dpi = 300;

/// What a file that is written can store.
struct Capacity {
  Types types = any_type;
  bool alpha = false;
  Colours colours = Colours::grey_or_rgb;
  Positions positions = Positions::none;
  /// The resolution decides how large the page is shown and printed.
  bool true_size = false;
  /// Words that can be searched, over the pixels.
  bool text = false;
};

/// A function is null where the format lacks it. One from a module loads that module when it is called.
struct Format {
  /// For messages.
  std::string_view name;
  /// In lower case, the usual one first. They choose the format of an output.
  std::vector<std::string_view> extensions{};

  /// Inputs are known by their content.
  bool (*recognises)(std::string_view content) = nullptr;
  std::unique_ptr<Decoder> (*open)(Input) = nullptr;

  Capacity capacity{};
  /// Its writer goes back in the file, which a pipe does not allow.
  bool seeks = false;
  /// Writes one image piece by piece, so that it need not fit in memory.
  std::unique_ptr<RowEncoder> (*start_rows)(const Shape&, const Metadata&, const WriteOptions&,
                                            const Output&) = nullptr;
  /// Writes one image at once, in a format without start_rows().
  void (*encode)(const PixelView&, const Metadata&, const WriteOptions&, const Output&) = nullptr;
  /// These two write a file of many pages.
  CompressedPage (*compress_page)(const PixelView&, const Metadata&, const WriteOptions&) = nullptr;
  std::unique_ptr<PageEncoder> (*start_pages)(std::size_t expected_pages, const WriteOptions&,
                                              const Output&) = nullptr;
  /// For a page of layers, in a format of many pages.
  std::vector<std::uint8_t> (*compress_layer)(const PixelView&) = nullptr;
  /// What metadata of a kind that the format holds is too large for it, in sentences for the user.
  std::vector<std::string> (*omissions)(const Metadata&, const Shape&) = nullptr;

  [[nodiscard]] bool writes() const { return writes_rows() || writes_pages() || encode != nullptr; }
  [[nodiscard]] bool writes_rows() const { return start_rows != nullptr; }
  [[nodiscard]] bool writes_pages() const { return start_pages != nullptr; }
  [[nodiscard]] bool writes_layers() const { return compress_layer != nullptr; }
};

/// Each is null if no format fits. An extension may be in any letter case.
const Format* format_of_content(Bytes content);
const Format* format_of_extension(const std::filesystem::path& path);
/// By content. Null too if the file is missing or cannot be opened.
const Format* format_of_file(const std::filesystem::path& path);
/// Whether the file is in a format that can be read.
bool is_image_file(const std::filesystem::path& path);

/// For messages: "TIFF, PNG or JPEG".
std::string readable_formats();
/// For messages: ".tif or .pdf".
std::string extensions_where(const std::function<bool(const Format&)>& wanted);
/// Why content of this format, or of none that is known, cannot be read, and what to do about it.
std::string why_unreadable(const Format* format);

}  // namespace pixkiln::io
