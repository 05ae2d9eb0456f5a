#include "jobs/video_forms.hpp"

#include <cmath>
#include <numeric>

#include "base/option_table.hpp"
#include "base/text.hpp"

namespace pixkiln::jobs {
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

std::optional<double> parse_time(std::string_view text) {
  // A year, which is longer than any clip and still exact in any time base.
  constexpr double longest = 365.0 * 24 * 3600;
  const std::vector<std::string_view> parts = split_text(trim(text), ':');
  if (parts.size() > 3) return std::nullopt;
  double time = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::optional<double> part = parse_number<double>(parts[i]);
    if (!part || std::signbit(*part) || !(*part < (i > 0 ? 60 : longest))) return std::nullopt;
    if (i + 1 < parts.size() && *part != std::floor(*part)) return std::nullopt;
    time = 60 * time + *part;
  }
  return time < longest ? std::optional(time) : std::nullopt;
}

bool is_track_name(std::string_view item) {
  if (const auto number = parse_number<int>(item)) return *number >= 1;
  const std::string_view language = item.substr(0, item.find_first_of("-_"));
  return (language.size() == 2 || language.size() == 3) &&
         std::ranges::all_of(language, [](char c) { return c >= 'a' && c <= 'z'; });
}

bool read_tracks(std::string_view text, std::vector<std::string>& tracks) {
  const std::string lower = lowercase(trim(text));
  std::string_view list = lower;
  if (list.starts_with('(') && list.ends_with(')')) list = list.substr(1, list.size() - 2);
  tracks.clear();
  // Python's empty list.
  if (lower == "()") list = "none";
  for (const std::string_view item : split_text(list, ',')) tracks.emplace_back(trim(item));
  return trim(list) == "none" || std::ranges::all_of(tracks, is_track_name);
}

}  // namespace

bool read_start(std::string_view text, VideoOptions& options) {
  options.start = parse_time(text);
  return options.start.has_value();
}

bool read_end(std::string_view text, VideoOptions& options) {
  options.end = parse_time(text);
  return options.end.has_value();
}

bool read_rate(std::string_view text, VideoOptions& options) {
  options.rate = parse_rate(text);
  return options.rate.has_value();
}

bool read_audio_tracks(std::string_view text, VideoOptions& options) {
  return read_tracks(text, options.audio_tracks);
}

bool read_subtitle_tracks(std::string_view text, VideoOptions& options) {
  return read_tracks(text, options.subtitle_tracks);
}

bool read_raw(std::string_view text, VideoOptions& options) {
  const std::size_t at = text.find('@');
  const auto parts = split_text(text.substr(0, at), ':');
  const auto size = parts.size() == 2 ? numbers(parts[1], 'x', 2, 1) : std::nullopt;
  const auto rate = at == std::string_view::npos ? VideoFormat{}.rate : parse_rate(text.substr(at + 1));
  if (!size || !rate) return false;
  options.raw = {{parse_pixel_format(parts[0]), (*size)[0], (*size)[1]}, *rate};
  return true;
}

bool read_size(std::string_view text, VideoOptions& options) {
  const auto sides = numbers(text, 'x', 2, 1);
  if (!sides) return false;
  options.picture.output.size.width = (*sides)[0];
  options.picture.output.size.height = (*sides)[1];
  return true;
}

bool read_crop(std::string_view text, VideoOptions& options) {
  options.auto_crop = lowercase(trim(text)) == "auto";
  if (options.auto_crop) return true;
  auto margins = numbers(text, ':', 4, 0);
  if (const auto list = read_list(text, true, 0, max_side)) margins.emplace(list->begin(), list->end());
  if (!margins || margins->size() != 4) return false;
  options.picture.crop = {(*margins)[0], (*margins)[1], (*margins)[2], (*margins)[3]};
  return true;
}

bool read_aspect(std::string_view text, VideoOptions& options) {
  options.tags.aspect = parse_fraction(text);
  return options.tags.aspect.has_value();
}

bool read_rotation(std::string_view text, VideoOptions& options) {
  const auto degrees = parse_number<int>(trim(text));
  if (!degrees || *degrees % 90 != 0) return false;
  options.tags.quarter_turns = *degrees / 90;
  return true;
}

}  // namespace pixkiln::jobs
