// The planes that the denoiser compares, and the motion between frames.
#pragma once

#include <optional>

#include "graph/node.hpp"

namespace pixkiln::denoising {

/// The squares of a patch's differences must fit an int, and 16 rows of differences a ushort.
inline constexpr int working_bits = 12;
/// Around a working plane, so that no kernel has code for its edges. It keeps the rows aligned.
inline constexpr int margin = 32;
inline constexpr int block_side = 16;

/// Samples in the low `depth` bits of one channel.
struct Plane {
  Image image;
  int depth = 8;
  /// How much smaller than luma it is, as powers of two.
  graph::Int2 shift{};
};

/// A view of the picture's own part of a copy that has `working_bits` and a margin. With `motion`, each block
/// comes from where its vector points.
Image working_plane(const Plane& plane, const std::optional<Image>& motion = {});

/// Working planes of a frame's luma: whole, halved, and halved again.
using Pyramid = std::vector<Image>;
Pyramid pyramid_of(const Plane& luma);

/// For each block of `current`, the way to its likeness in `other`, as two i32.
Image find_motion(const Pyramid& current, const Pyramid& other);

/// One plane as the filter sees it. The other frames are moved to match the current one.
struct Likenesses {
  Image current;
  std::optional<Image> previous{};
  std::optional<Image> next{};
};

/// A program that has the constants above.
runtime::Program start_working_program(const runtime::Device& device, std::string_view kernel,
                                       graph::Spans spans);

}  // namespace pixkiln::denoising
