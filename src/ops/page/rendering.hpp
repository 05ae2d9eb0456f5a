// A page as bits, grey or colour, from its Analysis. All have the size of the page, and are not yet turned.
#pragma once

#include "ops/page/patches.hpp"
#include "pixkiln/resize.hpp"

namespace pixkiln::page {

/// See even_light.cl. The gains are u16, in 2048ths.
Image even_light(const Image& page, const Image& gains, const Image& guards, const Image& odds, int white);

class Rendering {
 public:
  /// `found` must outlive this. Dark marks up to `widest_mark` pixels never count as shading.
  Rendering(const Analysis& found, int widest_mark);

  /// The odds of ink, in which dark shapes are ink too, and pale ones have an outline. May wait for the
  /// device, as all of these may.
  [[nodiscard]] Image odds();
  /// Whether bits would ruin a photo, or lose what the colours of a map or a chart say.
  [[nodiscard]] bool needs_colour();
  /// Dark ink with soft edges on white, and pictures in their own greys.
  [[nodiscard]] Image grey();
  /// The paper is made white, and all else keeps its colour. What the model takes for paper stays if it is
  /// darker than the share `white` of the paper around it.
  [[nodiscard]] Image colour(double white = 0);
  /// 255 on and just around the ground of one of these kinds, and 0 elsewhere.
  [[nodiscard]] Image mask_of(std::initializer_list<Ground> wanted);

 private:
  struct Lighting {
    CellMap<Colour> colours;
    CellMap<Ground> kinds;
    CellMap<Light> paper;
  };

  const Lighting& lighting();
  /// Null where the page has only paper and pictures.
  const Patches* patches();
  [[nodiscard]] Image at_page_size(const Image& reduced) const;
  [[nodiscard]] Image spread(const Image& cells, Filter filter) const;

  const Analysis& found_;
  int widest_mark_;
  std::optional<Lighting> lighting_;
  std::optional<Patches> patches_;
};

}  // namespace pixkiln::page
