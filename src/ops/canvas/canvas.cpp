#include "pixkiln/canvas.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/elementwise.hpp"
#include "ops/binary/masks.hpp"
#include "ops/canvas/borders.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

template <typename Options>
void declare_corner(graph::Declaration<Options>& declare) {
  declare.number("x", &Options::x, "Where its left column goes", -max_side, max_side);
  declare.number("y", &Options::y, "Where its top row goes", -max_side, max_side);
}

void require_one_type(std::string_view operation, const Image& image, const Image& other) {
  if (image.type() == other.type()) return;
  throw ArgumentError(fmt::format(
      "{}: the types differ: {} and {}; {}", operation, to_string(image.shape()), to_string(other.shape()),
      advice::for_unlike(image.shape(), with_samples(image.shape(), 1, other.type()))));
}

Image grey_as_colour(const Image& image) {
  return reorder(image, image.channels() == 1 ? std::vector{0, 0, 0} : std::vector{0, 0, 0, 1});
}

// Both have one size and as many colours, and `over` has alpha.
Image lay_over(const Image& under, const Image& over, double opacity) {
  const Sample type = under.type();
  const Sample work = graph::float_for(type);
  const double white = facts_of(type).highest;
  const auto colours = [](const Image& image) {
    return reorder(image, image.channels() < 3 ? std::vector{0} : std::vector{0, 1, 2});
  };
  const auto share = [&](const Image& image, double factor) {
    return convert(reorder(image, {image.channels() - 1}), {.to = work, .scale = factor / white});
  };
  const auto mix = [&](const Image& share_of_over) {
    return graph::apply("composite", {.value = "a * ((WORK)1 - c) + b * c", .work = work, .result = type},
                        {colours(under), colours(over), share_of_over});
  };
  const Image cover = share(over, opacity);
  if (!has_alpha(under.shape())) return mix(cover);
  const Image alpha = cover + share(under, 1) * (1 - cover);
  return merge({mix(select(alpha > 0, cover / alpha, 0)), convert(alpha, {.to = type, .scale = white})});
}

}  // namespace

PIXKILN_OPERATION(pad, PadOptions) {
  declare.help("Add a border, or centre the image in a larger size.");
  declare.input("image", any_type);
  declare.number("all", &PadOptions::all, "Pixels to add on each side that is not given", 0, max_side);
  declare.number("left", &PadOptions::left, "Columns to add", 0, max_side);
  declare.number("top", &PadOptions::top, "Rows to add", 0, max_side);
  declare.number("right", &PadOptions::right, "Columns to add", 0, max_side);
  declare.number("bottom", &PadOptions::bottom, "Rows to add", 0, max_side);
  declare.number("width", &PadOptions::width, "A narrower result grows to this, on both sides", 0, max_side);
  declare.number("height", &PadOptions::height, "A lower result grows to this, on both sides", 0, max_side);
  canvas::declare_border(declare);
  declare.example("all=3,top=1,border=mirror");
  declare.calls(pad);
}

Image pad(const Image& image, const PadOptions& options) {
  const canvas::Outside outside = canvas::check_with_border(pad_declaration(), image, options);
  canvas::Margins margins{options.left.value_or(options.all), options.top.value_or(options.all),
                          options.right.value_or(options.all), options.bottom.value_or(options.all)};
  const auto grow = [](int& before, int side, int& after, int least) {
    const int missing = std::max(least - (before + side + after), 0);
    before += missing / 2;
    after += missing - missing / 2;
    return before + side + after;
  };
  const int width = grow(margins.left, image.width(), margins.right, options.width);
  const int height = grow(margins.top, image.height(), margins.bottom, options.height);
  if (width == image.width() && height == image.height()) return image;
  check_size(width, height);
  Metadata metadata = image.metadata();
  if (metadata.position)
    metadata.position = Point{metadata.position->x - margins.left, metadata.position->y - margins.top};
  return binary::through_bytes(image,
                               [&](const Image& bytes) { return canvas::padded(bytes, margins, outside); })
      .with_metadata(std::move(metadata));
}

PIXKILN_OPERATION(paste, PasteOptions) {
  declare.help("Replace a rectangle by another image. What falls outside is left out.");
  declare.input("image", any_type);
  declare.input("patch", any_type, "Of the same type, with the same channels or one");
  declare_corner(declare);
  declare.example("x=21,y=-4");
  declare.calls(paste);
}

Image paste(const Image& image, const Image& patch, const PasteOptions& options) {
  paste_declaration().check(image, patch, options);
  require_one_type("paste", image, patch);
  if (patch.channels() != image.channels()) {
    if (patch.channels() == 1 && !image.metadata().alpha)
      return paste(image, reorder(patch, std::vector(image.channels(), 0)), options);
    if (patch.channels() < 3 && image.channels() >= 3) return paste(image, grey_as_colour(patch), options);
    if (patch.channels() + 1 == image.channels() && has_alpha(image.shape()))
      return paste(image, with_alpha(patch), options);
    throw ArgumentError(
        fmt::format("paste: a patch of {} has channels that an image of {} lacks; composite "
                    "takes colour and alpha over any image",
                    to_string(patch.shape()), to_string(image.shape())));
  }
  const Image same_patch = patch.type() == Sample::bit ? convert(patch, {}) : patch;
  return binary::through_bytes(image, [&](const Image& bytes) {
    return canvas::pasted(bytes, same_patch, {options.x, options.y});
  });
}

PIXKILN_OPERATION(composite, CompositeOptions) {
  constexpr Types pictures{Sample::u8, Sample::u16, Sample::f32, Sample::f64};
  declare.help("Lay another image over this one, by its alpha. Integers are within 1 of the exact result.");
  declare.input("image", pictures);
  declare.input("overlay", pictures, "Of the same type. The last of 2 or 4 channels is alpha");
  declare_corner(declare);
  declare.number("opacity", &CompositeOptions::opacity, "Multiplies its alpha", 0, 1);
  declare.example("x=5,y=2,opacity=0.8", {{.channels = 3}, {.channels = 4}});
  declare.variant("opacity=1");
  declare.calls(composite);
}

Image composite(const Image& image, const Image& overlay, const CompositeOptions& options) {
  composite_declaration().check(image, overlay, options);
  require_one_type("composite", image, overlay);
  graph::require_device("composite", graph::device_of(image), {overlay});
  if (image.channels() < 3 && overlay.channels() >= 3)
    return composite(grey_as_colour(image), overlay, options);
  if (image.channels() >= 3 && overlay.channels() < 3)
    return composite(image, grey_as_colour(overlay), options);
  const Point corner{std::max(options.x, 0), std::max(options.y, 0)};
  const int width = std::min(options.x + overlay.width(), image.width()) - corner.x;
  const int height = std::min(options.y + overlay.height(), image.height()) - corner.y;
  if (width <= 0 || height <= 0) return image;
  const Image over = crop(overlay, {corner.x - options.x, corner.y - options.y, width, height});
  const Image mixed =
      lay_over(crop(image, {corner.x, corner.y, width, height}), with_alpha(over), options.opacity);
  return (mixed.shape() == image.shape() ? mixed : canvas::pasted(image, mixed, corner))
      .with_metadata(image.metadata());
}

}  // namespace pixkiln
