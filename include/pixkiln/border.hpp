// What an operation finds where it looks past the edge of an image.
#pragma once

namespace pixkiln {

/// The examples show what lies left of a row `abcd`. Each rule goes on for any distance.
enum class Border {
  /// `vvv|abcd`, with a value that the caller gives. OpenCV's BORDER_CONSTANT.
  constant,
  /// `aaa|abcd`. BORDER_REPLICATE.
  replicate,
  /// `dcb|abcd`, without repeating the edge. BORDER_REFLECT_101.
  mirror,
  /// `cba|abcd`. BORDER_REFLECT.
  reflect,
  /// `bcd|abcd`. BORDER_WRAP.
  wrap,
};

}  // namespace pixkiln
