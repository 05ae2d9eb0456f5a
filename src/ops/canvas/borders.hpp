// The `border` option, and padding by it. A filter reads a padded copy, so its kernel has no code for edges.
#pragma once

#include <array>

#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "pixkiln/border.hpp"

namespace pixkiln::canvas {

struct Outside {
  Border border = Border::mirror;
  /// Of a constant border, for each channel.
  std::array<double, 4> value{};
};

struct Margins {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};

/// What a window needs whose origin is at `width / 2` and `height / 2`.
constexpr Margins margins_for(int width, int height) {
  return {width / 2, height / 2, (width - 1) / 2, (height - 1) / 2};
}

template <typename Options>
void declare_border(graph::Declaration<Options>& declare) {
  declare.choice("border", &Options::border,
                 "What lies outside. reflect repeats the edge, and mirror does not",
                 {"constant", "replicate", "mirror", "reflect", "wrap"});
  declare
      .list("value", &Options::value, "Of a constant border: one sample, or one for each channel. None is 0")
      .python_type = "float | Sequence[float]";
}

/// A border that wraps looks at the far side of the image.
constexpr graph::Reach reach_with(Border border, int columns, int rows) {
  return border == Border::wrap ? graph::Reach{max_side, max_side} : graph::Reach{columns, rows};
}

/// Throws ArgumentError for a value that the image's samples cannot have.
Outside outside_of(const graph::Signature& operation, const Shape& shape, Border border,
                   const std::vector<double>& value);

/// Checks the image and all options.
template <typename Options>
Outside check_with_border(const graph::Declaration<Options>& operation, const Image& image,
                          const Options& options) {
  operation.check(image, options);
  return outside_of(operation, image.shape(), options.border, options.value);
}

/// Of any type but bits. The result has slack, whether or not the image has.
graph::Surface padded(runtime::Device& device, const graph::Surface& image, Margins margins,
                      const Outside& outside);
Image padded(const Image& image, Margins margins, const Outside& outside);
/// Fills `target`, whose rows are aligned and padded, and in which the image lies at `corner`.
void pad_into(runtime::Device& device, const graph::Surface& image, Point corner, const Outside& outside,
              const graph::Surface& target);

/// `ground` with `patch` at `corner`. Both have the same samples, which are not bits.
Image pasted(const Image& ground, const Image& patch, Point corner);

/// For a filter that only knows mirrored borders. With any other, it runs on a padded copy, which is then
/// cropped.
Image with_border(const Image& image, Margins margins, const Outside& outside,
                  const std::function<Image(const Image&)>& filter);

}  // namespace pixkiln::canvas
