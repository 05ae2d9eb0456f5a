#pragma once

#include "base/declared_options.hpp"
#include "pixkiln/page.hpp"

namespace pixkiln::page {

const DeclaredOptions<PageOptions>& declared_options();

/// Throws ArgumentError.
void check_options(const PageOptions& options);

[[nodiscard]] inline bool keeps_colour(const PageOptions& options) {
  return options.colour.value_or(false);
}

[[nodiscard]] inline bool straightens(const PageOptions& options) {
  return options.deskew.value_or(options.threshold == Binarization::automatic);
}

/// Whether a step of the geometry, such as `&PageOptions::crop`, is on. Its own value wins over `automatic`.
[[nodiscard]] inline bool wants(const PageOptions& options, std::optional<bool> PageOptions::*step) {
  return (options.*step).value_or(options.automatic.value_or(false));
}

/// What lies where on a page that keeps its colour. All are bits, of the page's size.
struct PageParts {
  /// Every letter and line, of any colour, and also those that are lighter than their ground. Within a
  /// picture it means nothing.
  Image ink;
  /// Where a picture or a tint lies, such as a band or highlighter. In blocks of 8 by 8 pixels, which reach a
  /// little past its edges.
  Image ground;
  /// The part of `ground` that is a picture.
  Image picture;
};

struct RenderedPage {
  CleanPage page;
  /// Only where the page keeps its colour and is not bits. Its paper is then pure white.
  std::optional<PageParts> parts{};
  /// It is blank and is to be left out. Its image is still there, for a preview.
  bool dropped = false;
  /// Its pixels are no longer where they were on the input, apart from a change of resolution.
  bool moved = false;
};

/// clean_page(), with what a file needs to store the page in layers.
RenderedPage render_page(const Image& image, const PageOptions& options);

/// clean_pages() likewise: two entries for a spread, and else one. A page that is dropped keeps its entry.
std::vector<RenderedPage> render_pages(const Image& image, const PageOptions& options);

}  // namespace pixkiln::page
