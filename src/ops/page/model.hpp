// The learned model that tells ink from paper. training/README.md says how it was made.
#pragma once

#include <span>

#include "pixkiln/image.hpp"

namespace pixkiln::page {

/// The model judges the ground in square cells of this many pixels.
inline constexpr int cell_side = 8;

/// The model's answers are odds: a byte that is 128 where it cannot tell. Each 12 steps above that make a
/// thing e times as likely against its opposite.
inline constexpr int even_odds = 128;

/// One time in a hundred. Where the model's gate gives lower odds for a whole cell, its odds of ink are 0.
inline constexpr int open_gate_odds = 73;

struct Verdict {
  /// The odds of ink, for each pixel.
  Image ink;
  /// Four odds for each cell: of a picture, of a tint, of writing on a tint, and of lying beside the sheet.
  Image ground;
};

/// Of a page in u8, grey or RGB.
Verdict judge(const Image& page);

/// page_model.bin.
struct Model {
  struct Layer {
    int channels;
    /// Of its window: 1, 2 or 3.
    int side;
    /// Numbers of earlier results. The page's features are 0, and the first layer's result is 1.
    int source;
    /// -1 if it has none.
    int coarse;
    /// Where its part of `words` starts. model_layer.cl describes that.
    int start;
  };

  /// Of each result.
  [[nodiscard]] int channels_of(int result) const;

  std::vector<Layer> layers;
  int ground_result = 0;
  /// The layers after this result only refine the odds of ink, and run only where it expects some.
  int gate_result = 0;
  int ink_result = 0;
  std::vector<std::int32_t> words;
};

const Model& model();

/// Pages are padded to a multiple of the model's coarsest cell.
inline constexpr int coarsest_cell = 64;

Shape cells_of(const Shape& page);

}  // namespace pixkiln::page
