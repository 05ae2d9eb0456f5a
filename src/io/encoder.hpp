// What a format's writer offers. It is given only pixels that the format holds.
#pragma once

#include <array>
#include <vector>

#include "io/streams.hpp"
#include "pixkiln/files.hpp"

namespace pixkiln::io {

/// Takes one image from top to bottom, some rows at a time. The file is whole after the last.
class RowEncoder {
 public:
  virtual ~RowEncoder() = default;
  /// Rows must come in multiples of this, until the last.
  [[nodiscard]] virtual int row_unit() const { return 1; }
  virtual void add(const PixelView& rows) = 0;
};

/// Where and how an image is painted on a page that is made of layers.
struct LayerPlace {
  /// In the page's pixels. The image is stretched to fill it.
  Rect area;
  /// Of an image of bits, which is a stencil: red, green and blue.
  std::array<std::uint8_t, 3> colour{};
};

struct CompressedLayer {
  LayerPlace place;
  Shape shape;
  std::vector<std::uint8_t> bytes;
};

/// Compressing a page is apart from writing it, so that pages can be compressed side by side.
struct CompressedPage {
  Shape shape;
  Metadata metadata;
  /// From top to bottom.
  std::vector<std::vector<std::uint8_t>> strips{};
  /// In place of strips: painted on white in this order.
  std::vector<CompressedLayer> layers{};
};

/// Takes the pages of one file in order.
class PageEncoder {
 public:
  virtual ~PageEncoder() = default;
  virtual void add(const CompressedPage& page) = 0;
  /// After the last page.
  virtual void finish() {}
};

/// The profile, unless the pixels have since left its colour space.
Bytes fitting_profile(const Metadata& metadata, const Shape& shape);

}  // namespace pixkiln::io
