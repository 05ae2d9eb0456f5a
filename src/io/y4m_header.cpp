#include <fmt/core.h>

#include "base/layout.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/video_stream.hpp"

namespace pixkiln::io {
namespace {

// In the order of ChromaSiting and FieldOrder.
constexpr std::array<std::string_view, 3> siting_names{"420mpeg2", "420jpeg", "420paldv"};
constexpr std::string_view field_letters = "ptb";

int parse_count(std::string_view tag, std::string_view text) {
  const auto value = parse_number<int>(text);
  if (!value || *value < 0) throw BadFile(fmt::format("'{}' in the Y4M header is not a valid number", tag));
  return *value;
}

Ratio parse_ratio(std::string_view tag) {
  const auto parts = split_text(tag.substr(1), ':');
  const Ratio ratio{parse_count(tag, parts[0]), parts.size() == 2 ? parse_count(tag, parts[1]) : 1};
  return ratio.numerator > 0 && ratio.denominator > 0 ? ratio : Ratio{};
}

ChromaSiting parse_colour_space(std::string_view tag) {
  const std::string name = lowercase(tag.substr(1));
  if (name == "420") return ChromaSiting::centre;
  const auto* found = std::find(siting_names.begin(), siting_names.end(), name);
  if (found == siting_names.end()) {
    throw BadFile(fmt::format(
        "the Y4M is '{}', and only 8-bit 4:2:0 can be read; make it with ffmpeg -pix_fmt yuv420p", tag));
  }
  return static_cast<ChromaSiting>(found - siting_names.begin());
}

FieldOrder parse_fields(std::string_view tag) {
  const std::string value = lowercase(tag.substr(1));
  if (value == "?") return FieldOrder::progressive;
  if (value.size() != 1 || field_letters.find(value) == std::string_view::npos) {
    throw BadFile(fmt::format("the Y4M's interlacing is '{}', and must be Ip, It or Ib", tag));
  }
  return static_cast<FieldOrder>(field_letters.find(value));
}

}  // namespace

VideoHeader parse_y4m_header(std::string_view line) {
  // Y4M's default siting is JPEG's.
  VideoHeader header{{.siting = ChromaSiting::centre}};
  for (const std::string_view tag : split_text(trim(line), ' ')) {
    const std::string key = lowercase(tag.substr(0, 1));
    if (key == "w") header.format.width = parse_count(tag, tag.substr(1));
    if (key == "h") header.format.height = parse_count(tag, tag.substr(1));
    if (key == "f" && parse_ratio(tag) != Ratio{}) header.rate = parse_ratio(tag);
    if (key == "a") header.aspect = parse_ratio(tag);
    if (key == "c") header.format.siting = parse_colour_space(tag);
    if (key == "i") header.format.fields = parse_fields(tag);
    if (key == "x") header.extensions.emplace_back(tag);
  }
  if (header.format.width == 0 || header.format.height == 0)
    throw BadFile("the Y4M header gives no width or height");
  check_size(header.format.width, header.format.height);
  return header;
}

std::string y4m_header(const VideoHeader& header) {
  const FrameFormat& format = header.format;
  std::string line =
      fmt::format("YUV4MPEG2 W{} H{} F{}:{} I{} A{}:{} C{}", format.width, format.height,
                  header.rate.numerator, header.rate.denominator,
                  field_letters.at(static_cast<std::size_t>(format.fields)), header.aspect.numerator,
                  header.aspect.denominator, siting_names.at(static_cast<std::size_t>(format.siting)));
  for (const std::string& extension : header.extensions) line += ' ' + extension;
  return line + '\n';
}

}  // namespace pixkiln::io
