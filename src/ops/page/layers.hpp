// Splits a page that keeps its colour into layers that compress well and keep the text sharp.
#pragma once

#include <variant>

#include "ops/page/blocks.hpp"
#include "ops/page/clean_page.hpp"

namespace pixkiln::page {

struct Layer {
  /// Bits are a stencil, through which `colour` is painted. Grey or RGB is a piece of the background, which
  /// is stretched over its area.
  Image image;
  /// In the page's pixels.
  Rect area;
  Colour colour{};
};

/// To be painted on white paper in this order. The pieces of background come first, and no two stencils have
/// a pixel in common.
using Layers = std::vector<Layer>;

/// The page's bits instead, if it is nothing but black print on paper. `page` is u8, in grey or RGB. Waits
/// for the device.
std::variant<Image, Layers> split_into_layers(const Image& page, const PageParts& parts);

}  // namespace pixkiln::page
