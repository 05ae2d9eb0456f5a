#include "blend_spelling.hpp"

#include <fmt/format.h>

#include <array>
#include <sstream>

#include "base/file_names.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "ops/panorama/grid.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::cli {
namespace {

std::optional<Point> parse_position(std::string_view word) {
  const std::vector<std::string_view> halves = split_text(word, ',');
  if (halves.size() != 2) return std::nullopt;
  const auto number = [](std::string_view text) {
    text = trim(text);
    return parse_number<int>(text.substr(text.starts_with('+') ? 1 : 0));
  };
  const auto x = number(halves[0]);
  const auto y = number(halves[1]);
  return x && y ? std::optional(Point{*x, *y}) : std::nullopt;
}

// A line of a list may end in a position, unless that is part of a file's name.
std::vector<std::string_view> split_off_position(std::string_view line, const std::filesystem::path& folder) {
  const std::size_t comma = line.rfind(',');
  if (comma == std::string_view::npos || is_readable(folder / line)) return {line};
  const std::size_t blank = trim(line.substr(0, comma)).find_last_of(" \t");
  if (blank == std::string_view::npos || !parse_position(line.substr(blank))) return {line};
  return {trim(line.substr(0, blank)), line.substr(blank)};
}

struct LayerList {
  std::vector<LayerFile> files;
  /// Of all lists, each as often as it is named: a few that name each other can make billions of lines.
  std::size_t bytes = 0;
  JobFiles lists;
};

void add_layer_word(std::string_view word, const std::filesystem::path& folder, int depth,
                    LayerList& layers) {
  std::vector<LayerFile>& files = layers.files;
  if (const auto position = parse_position(word)) {
    if (files.empty() || files.back().position)
      throw ArgumentError(fmt::format("the position {} must follow the name of its layer", word));
    files.back().position = position;
    return;
  }
  if (!word.starts_with('@')) return files.push_back({folder / word});

  constexpr int deepest = 16;
  const std::filesystem::path list = folder / word.substr(1);
  if (depth == deepest) throw FileError(list.string() + ": the lists name each other without end");
  const MappedFile content(list);
  layers.lists.protect(list, "the list");
  constexpr std::size_t most_bytes = 16 << 20;
  constexpr std::size_t least_charge = 256;
  layers.bytes += std::max(content.bytes().size(), least_charge);
  if (layers.bytes > most_bytes)
    throw FileError(
        fmt::format("{}: the lists are past the fixed limit of {} bytes", list.string(), most_bytes));
  std::string text(content.bytes().begin(), content.bytes().end());
  std::ranges::replace(text, '\r', '\n');
  if (text.find('\0') != std::string_view::npos)
    throw FileError(list.string() + ": a list is UTF-8 text, with a name on each line");
  if (constexpr std::string_view byte_order_mark = "\xef\xbb\xbf"; text.starts_with(byte_order_mark))
    text.erase(0, byte_order_mark.size());
  std::istringstream lines(text);
  for (std::string stored; std::getline(lines, stored);) {
    const std::string_view line = trim(stored);
    if (line.empty() || line[0] == '#') continue;
    io::blaming(list.string(), [&] {
      for (const std::string_view part : split_off_position(line, list.parent_path()))
        add_layer_word(part, list.parent_path(), depth + 1, layers);
    });
    if (files.size() > panorama::nobody)
      throw FileError(
          fmt::format("{}: the list is past the fixed limit of {} layers", list.string(), panorama::nobody));
  }
}

}  // namespace

std::vector<LayerFile> parse_layer_files(const std::vector<std::string>& words,
                                         const std::filesystem::path& output) {
  LayerList layers;
  for (const std::string& word : words) add_layer_word(word, {}, 0, layers);
  if (!output.empty()) layers.lists.add_output(output, "the result");
  return std::move(layers.files);
}

Rect parse_canvas(const std::string& text) {
  std::vector<std::optional<int>> numbers;
  const std::string lower = lowercase(text);
  std::string_view rest = lower;
  for (const std::string_view before : {"", "x", "+x", "+y"}) {
    if (before.size() == 1 && !rest.starts_with('x')) break;
    if (numbers.size() == 2 && rest.empty()) numbers.resize(4, 0);
    for (const char optional : before) rest.remove_prefix(rest.starts_with(optional) ? 1 : 0);
    if (rest.empty()) break;
    const std::string_view digits = rest.substr(0, rest.find_first_of("x+-", 1));
    numbers.push_back(parse_number<int>(digits));
    rest.remove_prefix(digits.size());
  }
  if (numbers.size() != 4 || !rest.empty() || std::ranges::count(numbers, std::optional<int>{}) > 0)
    throw ArgumentError(fmt::format("-f takes WIDTHxHEIGHT or WIDTHxHEIGHT+X+Y, and not '{}'", text));
  return {*numbers[2], *numbers[3], *numbers[0], *numbers[1]};
}

Sample parse_depth(std::string_view text, std::vector<std::string>& notices) {
  constexpr std::array<std::string_view, 14> names{"8",      "uint8", "16",     "uint16", "r32",
                                                   "real32", "float", "int16",  "32",     "uint32",
                                                   "int32",  "r64",   "real64", "double"};
  const std::size_t index = find_name("depth", text, names);
  if (index > 6) notices.push_back(fmt::format("there is no depth {} here, so the result has r32", text));
  if (index < 4) return index < 2 ? Sample::u8 : Sample::u16;
  return Sample::f32;
}

WriteOptions parse_blend_compression(std::string_view text, const std::filesystem::path& output,
                                     std::vector<std::string>& notices) {
  const std::string lower = lowercase(text);
  const std::string_view scheme = split_text(lower, ':')[0];
  const std::string extension = lowercase(output.extension().string());
  const bool is_quality = scheme == "jpeg" || scheme == "jpeg-arith" || parse_number<int>(lower);
  WriteOptions options;
  if (!is_quality) {
    options.compression = parse_compression(text);
  } else if (const std::string_view last = split_text(lower, ':').back(); !last.starts_with("jpeg")) {
    const auto quality = parse_number<int>(last);
    if (!quality) throw ArgumentError(fmt::format("'{}' does not end in a JPEG quality", text));
    options.quality = *quality == 0 ? 1 : *quality;
  }
  if (!extension.starts_with(is_quality ? ".jp" : ".tif")) {
    notices.push_back(fmt::format("--compression={} has no effect on {}", text, output.string()));
  } else if (scheme == "jpeg-arith") {
    notices.emplace_back("arithmetic coding has no effect here, since few programs can read it");
  }
  return options;
}

}  // namespace pixkiln::cli
