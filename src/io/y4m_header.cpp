#include "io/y4m_header.hpp"

#include <fmt/format.h>

#include "base/frame_layout.hpp"
#include "base/layout.hpp"
#include "base/text.hpp"
#include "io/decoder.hpp"

namespace pixkiln::io {
namespace {

// In the order of ChromaSiting, with the nearest where Y4M has none, and of FieldOrder.
constexpr std::array<std::string_view, 6> y4m_sitings{"420mpeg2", "420jpeg",  "420paldv",
                                                      "420jpeg",  "420mpeg2", "420jpeg"};
constexpr std::string_view field_letters = "ptb";
constexpr std::string_view range_key = "xcolorrange=";
// The older way to say what the C tag says.
constexpr std::string_view subsampling_key = "xyscss=";
constexpr std::string_view matrix_key = "xcolormatrix=";

// Empty for a format that Y4M does not hold.
std::string colour_space_of(PixelFormat format) {
  const FrameLayout& layout = layout_of(format);
  const std::string name(layout.name);
  if (layout.family == ColourFamily::grey) return "mono" + name.substr(4);
  if (!name.starts_with("yuv") || layout.down > std::min(layout.across, 2)) return {};
  return name.substr(3, layout.depth > 8 ? std::string::npos : 3);
}

template <typename Count = int>
Count parse_count(std::string_view tag, std::string_view text) {
  const auto value = parse_number<Count>(text);
  if (!value || *value < 0) throw BadFile(fmt::format("'{}' in the Y4M header is not a valid number", tag));
  return *value;
}

Ratio parse_ratio(std::string_view tag) {
  const auto parts = split_text(tag.substr(1), ':');
  const Ratio ratio{parse_count(tag, parts[0]), parts.size() == 2 ? parse_count(tag, parts[1]) : 1};
  return ratio.numerator > 0 && ratio.denominator > 0 ? ratio : Ratio{};
}

bool is_subsampling_tag(std::string_view tag) {
  return lowercase(tag).starts_with(subsampling_key);
}

void parse_colour_space(std::string_view tag, FrameFormat& format) {
  const std::string name = lowercase(tag.substr(is_subsampling_tag(tag) ? subsampling_key.size() : 1));
  if (name == "420") return;
  if (const auto* found = std::ranges::find(y4m_sitings, name); found != y4m_sitings.end()) {
    format.siting = static_cast<ChromaSiting>(found - y4m_sitings.begin());
    return;
  }
  format.siting = ChromaSiting::left;
  for (std::size_t i = 0; i < frame_layouts.size(); ++i) {
    format.pixels = static_cast<PixelFormat>(i);
    if (!name.empty() && colour_space_of(format.pixels) == name) return;
  }
  throw BadFile(fmt::format(
      "the Y4M is '{}', and must be 4:2:0, 4:2:2, 4:4:4 or mono at 8, 10, 12 or 16 bits, or 4:1:1", tag));
}

FieldOrder parse_fields(std::string_view tag) {
  const std::string value = lowercase(tag.substr(1));
  if (value == "?") return FieldOrder::progressive;
  if (value == "m") return FieldOrder::top_first;
  if (value.size() != 1 || field_letters.find(value) == std::string_view::npos) {
    throw BadFile(fmt::format("the Y4M's interlacing is '{}', and must be Ip, It, Ib or Im", tag));
  }
  return static_cast<FieldOrder>(field_letters.find(value));
}

void parse_extension(std::string_view tag, VideoHeader& header) {
  const std::string lower = lowercase(tag);
  if (lower.starts_with(range_key)) {
    header.format.frame.range = parse_colour_range(tag.substr(range_key.size()));
  } else if (lower.starts_with(matrix_key)) {
    header.format.frame.matrix = parse_colour_matrix(tag.substr(matrix_key.size()));
  } else if (!is_subsampling_tag(tag) && !lower.starts_with("xlength=")) {
    // Those two repeat the format and count the frames, and either may change.
    header.extensions.emplace_back(tag);
  }
}

}  // namespace

Y4mHeader parse_y4m_header(std::string_view line) {
  Y4mHeader header;
  FrameFormat& frame = header.video.format.frame;
  // Y4M's default siting is JPEG's.
  frame.siting = ChromaSiting::centre;
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::string_view colour_space;
  for (const std::string_view tag : split_text(trim(line), ' ')) {
    const std::string key = lowercase(tag.substr(0, 1));
    if (key == "w") width = parse_count<std::int64_t>(tag, tag.substr(1));
    if (key == "h") height = parse_count<std::int64_t>(tag, tag.substr(1));
    if (key == "f" && parse_ratio(tag) != Ratio{}) header.video.format.rate = parse_ratio(tag);
    if (key == "a") frame.aspect = parse_ratio(tag);
    if (key == "c" || (is_subsampling_tag(tag) && colour_space.empty())) colour_space = tag;
    if (key == "i") frame.fields = parse_fields(tag);
    if (key == "i") header.mixed_fields = lowercase(tag) == "im";
    if (key == "x") parse_extension(tag, header.video);
  }
  if (!colour_space.empty()) parse_colour_space(colour_space, frame);
  if (width == 0 || height == 0) throw BadFile("the Y4M header gives no width or height");
  check_size(width, height);
  frame.width = static_cast<int>(width);
  frame.height = static_cast<int>(height);
  return header;
}

FieldOrder parse_y4m_frame_fields(std::string_view line) {
  // The tag's first letter is the order of display, and its second says whether the fields differ in time.
  const std::size_t tag = line.find(" I");
  const std::string letters = lowercase(tag == std::string_view::npos ? "" : line.substr(tag + 2, 2));
  if (letters == "bi") return FieldOrder::bottom_first;
  return letters == "ti" ? FieldOrder::top_first : FieldOrder::progressive;
}

bool y4m_holds(PixelFormat format) {
  return !colour_space_of(format).empty();
}

std::string y4m_header(const VideoFormat& format, const std::vector<std::string>& extensions) {
  const FrameFormat& frame = format.frame;
  std::string line = fmt::format("{} W{} H{} F{}:{} I{} A{}:{} C{}", y4m_signature, frame.width, frame.height,
                                 format.rate.numerator, format.rate.denominator,
                                 field_letters.at(static_cast<std::size_t>(frame.fields)),
                                 frame.aspect.numerator, frame.aspect.denominator,
                                 frame.pixels == PixelFormat::yuv420p
                                     ? std::string(y4m_sitings.at(static_cast<std::size_t>(frame.siting)))
                                     : colour_space_of(frame.pixels));
  if (frame.range != ColourRange::unspecified)
    line += frame.range == ColourRange::full ? " XCOLORRANGE=FULL" : " XCOLORRANGE=LIMITED";
  // FFmpeg 5 refuses a longer header.
  constexpr std::size_t longest = 95;
  const std::string matrix = fmt::format(" XCOLORMATRIX={}", name(frame.matrix));
  if (is_convertible(frame.matrix) && line.size() + matrix.size() <= longest) line += matrix;
  for (const std::string& extension : extensions) line += ' ' + extension;
  return line + '\n';
}

}  // namespace pixkiln::io
