// The words for formats and tags.
#include "base/frame_layout.hpp"
#include "base/text.hpp"

namespace pixkiln {
namespace {

using Synonyms = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::size_t find_spelling(std::string_view what, std::string_view text,
                          std::span<const std::string_view> names, Synonyms synonyms) {
  const std::string lower = lowercase(trim(text));
  for (const auto& [other, usual] : synonyms) {
    if (lower == other) return find_name(what, usual, names);
  }
  return find_name(what, text, names);
}

constexpr std::array<std::string_view, 6> matrix_names{"bt601",   "bt709",     "bt2020",
                                                       "bt470bg", "smpte240m", "fcc"};
constexpr std::array named_matrices{ColourMatrix::bt601,   ColourMatrix::bt709,     ColourMatrix::bt2020,
                                    ColourMatrix::bt470bg, ColourMatrix::smpte240m, ColourMatrix::fcc};

}  // namespace

std::string_view name(PixelFormat format) {
  return layout_of(format).name;
}

std::string_view name(ColourMatrix matrix) {
  const auto* found = std::ranges::find(named_matrices, matrix);
  if (found != named_matrices.end()) return matrix_names.at(found - named_matrices.begin());
  return matrix == ColourMatrix::unspecified ? "unspecified" : "other";
}

PixelFormat parse_pixel_format(std::string_view name) {
  std::array<std::string_view, frame_layouts.size()> names;
  std::ranges::transform(frame_layouts, names.begin(), &FrameLayout::name);
  if (lowercase(name).ends_with("le")) name.remove_suffix(2);
  return static_cast<PixelFormat>(find_spelling("pixel format", name, names,
                                                {{"i420", "yuv420p"},
                                                 {"yuyv", "yuyv422"},
                                                 {"yuy2", "yuyv422"},
                                                 {"uyvy", "uyvy422"},
                                                 {"grey", "gray"},
                                                 {"gray8", "gray"},
                                                 {"rgb", "rgb24"},
                                                 {"rgb0", "rgba"},
                                                 {"bgr0", "bgra"}}));
}

ColourMatrix parse_colour_matrix(std::string_view name) {
  std::string word(name);
  std::erase(word, '.');
  return named_matrices.at(find_spelling("colour matrix", word, matrix_names,
                                         {{"601", "bt601"},
                                          {"smpte170m", "bt601"},
                                          {"709", "bt709"},
                                          {"2020", "bt2020"},
                                          {"bt2020nc", "bt2020"}}));
}

ColourPrimaries parse_colour_primaries(std::string_view name) {
  using enum ColourPrimaries;
  constexpr std::array<std::string_view, 5> names{"bt709", "bt2020", "display-p3", "bt601", "bt470bg"};
  constexpr std::array named{bt709, bt2020, display_p3, bt601, bt470bg};
  return named.at(find_spelling("set of primaries", name, names,
                                {{"709", "bt709"},
                                 {"2020", "bt2020"},
                                 {"p3", "display-p3"},
                                 {"smpte432", "display-p3"},
                                 {"smpte170m", "bt601"}}));
}

ColourTransfer parse_colour_transfer(std::string_view name) {
  constexpr std::array<std::string_view, 3> names{"bt709", "pq", "hlg"};
  constexpr std::array named{ColourTransfer::bt709, ColourTransfer::pq, ColourTransfer::hlg};
  return named.at(find_spelling("transfer", name, names,
                                {{"709", "bt709"}, {"smpte2084", "pq"}, {"arib-std-b67", "hlg"}}));
}

ColourRange parse_colour_range(std::string_view name) {
  constexpr std::array<std::string_view, 2> names{"limited", "full"};
  return static_cast<ColourRange>(
      1 + find_spelling("colour range", name, names,
                        {{"tv", "limited"}, {"mpeg", "limited"}, {"pc", "full"}, {"jpeg", "full"}}));
}

ChromaSiting parse_chroma_siting(std::string_view name) {
  constexpr std::array<std::string_view, 6> names{"left", "centre",      "top-left",
                                                  "top",  "bottom-left", "bottom"};
  return static_cast<ChromaSiting>(
      find_spelling("chroma siting", name, names,
                    {{"center", "centre"}, {"topleft", "top-left"}, {"bottomleft", "bottom-left"}}));
}

FieldOrder parse_field_order(std::string_view name) {
  constexpr std::array<std::string_view, 3> names{"progressive", "tff", "bff"};
  return static_cast<FieldOrder>(
      find_spelling("field order", name, names, {{"top", "tff"}, {"bottom", "bff"}}));
}

}  // namespace pixkiln
