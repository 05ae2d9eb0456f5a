#include "base/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace pixkiln {
namespace {

// Of the character that the text starts with. 0 if it is a control character, or not UTF-8.
std::size_t printable_length(std::string_view text) {
  const auto first = static_cast<std::uint8_t>(text[0]);
  if (first < 0x80) return first >= ' ' && first != 0x7f ? 1 : 0;
  const std::size_t length = std::countl_one(first);
  if (length < 2 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = first & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr std::array<std::uint32_t, 5> least_of_length{0, 0, 0xa0, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  return code >= least_of_length.at(length) && code <= 0x10ffff && !is_surrogate ? length : 0;
}

}  // namespace

std::string html_text(std::string_view text) {
  constexpr std::string_view markup = "&<>\"'";
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    if (markup.find(text[0]) != std::string_view::npos) {
      safe += fmt::format("&#{};", static_cast<int>(text[0]));
    } else {
      safe += length > 0 ? text.substr(0, length) : "\uFFFD";
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return safe;
}

std::string base64(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < count; ++i) group |= std::uint32_t{bytes[first + i]} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

}  // namespace pixkiln
