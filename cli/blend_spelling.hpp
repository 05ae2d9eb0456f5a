// enblend's and enfuse's ways of writing things. Each throws ArgumentError for text that it does not know.
#pragma once

#include "pixkiln/panorama.hpp"

namespace pixkiln::cli {

/// Names, each perhaps followed by X,Y, and @lists of more. No list may be the `output`.
std::vector<LayerFile> parse_layer_files(const std::vector<std::string>& words,
                                         const std::filesystem::path& output = {});

/// WxH, WxH+X+Y or WxH+xX+yY.
Rect parse_canvas(const std::string& text);

/// These two add a sentence to `notices` for what they cannot do as asked.
Sample parse_depth(std::string_view text, std::vector<std::string>& notices);
WriteOptions parse_blend_compression(std::string_view text, const std::filesystem::path& output,
                                     std::vector<std::string>& notices);

}  // namespace pixkiln::cli
