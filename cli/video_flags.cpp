#include "video_flags.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::cli {
namespace {

// Exactly `count` whole numbers of at least `least`, or nothing.
std::optional<std::vector<int>> numbers(std::string_view text, char separator, std::size_t count, int least) {
  const std::string lower = lowercase(text);
  std::vector<int> values;
  for (const std::string_view piece : split_text(lower, separator)) {
    const auto value = parse_number<int>(trim(piece));
    if (!value || *value < least) return std::nullopt;
    values.push_back(*value);
  }
  return values.size() == count ? std::optional(values) : std::nullopt;
}

std::optional<Ratio> parse_fraction(std::string_view text) {
  for (const char separator : {'/', ':'}) {
    if (const auto parts = numbers(text, separator, 2, 1)) return Ratio{(*parts)[0], (*parts)[1]};
  }
  return std::nullopt;
}

std::optional<Ratio> parse_rate(std::string_view text) {
  if (const auto fraction = parse_fraction(text)) return fraction;
  const auto rate = parse_number<double>(trim(text));
  if (!rate || !(*rate >= 0.001 && *rate <= 1e6)) return std::nullopt;
  // 23.976, 29.97 and 59.94 are how people write NTSC's rates.
  for (const int whole : {24, 30, 48, 60, 120}) {
    if (std::abs(*rate - whole / 1.001) < 0.005) return Ratio{whole * 1000, 1001};
  }
  const auto thousandths = static_cast<int>(std::lround(*rate * 1000));
  const int common = std::gcd(thousandths, 1000);
  return Ratio{thousandths / common, 1000 / common};
}

}  // namespace

VideoFormat parse_raw(std::string_view text) {
  const std::size_t at = text.find('@');
  const auto parts = split_text(text.substr(0, at), ':');
  const auto size = parts.size() == 2 ? numbers(parts[1], 'x', 2, 1) : std::nullopt;
  const auto rate = at == std::string_view::npos ? VideoFormat{}.rate : parse_rate(text.substr(at + 1));
  if (!size || !rate) {
    throw ArgumentError(
        fmt::format("--raw is '{}', and must be FORMAT:WxH[@RATE], as in nv12:1920x1080@30000/1001", text));
  }
  return {{parse_pixel_format(parts[0]), (*size)[0], (*size)[1]}, *rate};
}

void parse_size(std::string_view text, ResizeOptions& size) {
  const auto sides = numbers(text, 'x', 2, 1);
  if (!sides) throw ArgumentError(fmt::format("--size is '{}', and must be WxH, as in 1280x720", text));
  size.width = (*sides)[0];
  size.height = (*sides)[1];
}

void parse_crop(std::string_view text, VideoOptions& options) {
  options.auto_crop = lowercase(trim(text)) == "auto";
  if (options.auto_crop) return;
  const auto margins = numbers(text, ':', 4, 0);
  if (!margins) {
    throw ArgumentError(
        fmt::format("--crop is '{}', and must be auto or TOP:BOTTOM:LEFT:RIGHT, as in 60:60:0:0", text));
  }
  options.picture.crop = {(*margins)[0], (*margins)[1], (*margins)[2], (*margins)[3]};
}

Ratio parse_aspect(std::string_view text) {
  if (const auto fraction = parse_fraction(text)) return *fraction;
  throw ArgumentError(fmt::format("--in-aspect is '{}', and must be a pixel's W:H, as in 32:27", text));
}

int parse_quarter_turns(std::string_view degrees) {
  const auto angle = parse_number<int>(trim(degrees));
  if (angle && *angle % 90 == 0) return *angle / 90;
  throw ArgumentError(fmt::format("--in-rotation is '{}', and must be 0, 90, 180 or 270", degrees));
}

void parse_codec_option(std::string_view text, VideoOptions& options) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos)
    throw ArgumentError(fmt::format("--codec-option is '{}', and must be KEY=VALUE, as in crf=18", text));
  options.codec_options[std::string(trim(text.substr(0, equals)))] = text.substr(equals + 1);
}

}  // namespace pixkiln::cli
