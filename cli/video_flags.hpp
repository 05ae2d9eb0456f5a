#pragma once

#include <optional>
#include <string>

#include "pixkiln/video.hpp"

namespace pixkiln::cli {

/// The options of `pixkiln video`, as they were typed.
struct VideoFlags {
  std::string input;
  std::optional<std::string> raw;
  std::optional<std::string> size;
  std::optional<std::string> crop;
  int width = 0;
  int height = 0;
  std::string filter{name(ResizeOptions{}.filter)};
  std::string format{name(VideoOptions{}.format)};

  /// Throws ArgumentError.
  [[nodiscard]] VideoOptions parse() const;
};

}  // namespace pixkiln::cli
