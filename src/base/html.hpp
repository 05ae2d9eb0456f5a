// Puts text and bytes into HTML.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace pixkiln {

/// Any bytes as one line of UTF-8 without markup. Control characters and what is not UTF-8 become U+FFFD.
std::string html_text(std::string_view text);

std::string base64(std::span<const std::uint8_t> bytes);

}  // namespace pixkiln
