// Finds the shift, turn and scale between two pictures of features. Such a picture is u8, and 128 where
// there is nothing to see.
#pragma once

#include "ops/fusion/shot.hpp"

namespace pixkiln::fusion {

inline constexpr int no_feature = 128;
/// Pictures are compared in square tiles of this side.
inline constexpr int tile_side = 16;

struct Guess {
  Similarity motion{};
  /// The correlation there.
  double score = 0;
};

/// Tries all shifts of up to a third of the pictures, at a few angles. They are tiny.
Guess search_motion(const HostImage& fixed, const HostImage& other);

struct Refinement {
  Similarity motion{};
  int tiles = 0;
  /// Those in which both pictures have features, and those in which these agree.
  int comparable = 0;
  int agreeing = 0;
  /// In pixels: the median of how far the tiles that look alike still lie apart.
  double misfit = 0;
};

/// Improves a motion from `fixed` to `other` that is right to about two pixels (Lucas and Kanade).
Refinement refine_motion(const Image& fixed, const Image& other, const Similarity& start);

}  // namespace pixkiln::fusion
