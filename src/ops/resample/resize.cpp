#include "pixkiln/resize.hpp"

#include <cmath>

#include "base/layout.hpp"
#include "base/text.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/point/alpha.hpp"
#include "ops/resample/scaler.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln {
namespace {

constexpr std::array<std::string_view, 7> filter_names{"point",    "bilinear", "bicubic", "lanczos",
                                                       "spline36", "gaussian", "area"};

// The side that keeps the picture's shape, when the other goes from `other_from` to `other_to`.
std::int64_t follow(double side, int other_to, int other_from, int unit) {
  return std::max<std::int64_t>(std::llround(side * other_to / other_from / unit), 1) * unit;
}

// Leaves only the side of the box that the picture will touch.
ResizeOptions deciding_side(ResizeOptions box, int width, int height) {
  if (box.fit != Fit::stretch && box.width > 0 && box.height > 0) {
    const bool is_wider = std::int64_t{width} * box.height > std::int64_t{height} * box.width;
    (is_wider == (box.fit == Fit::cover) ? box.width : box.height) = 0;
  }
  if (box.fit == Fit::shrink && (box.width > width || box.height > height)) box.width = box.height = 0;
  box.fit = Fit::stretch;
  return box;
}

Image scale_samples(const Image& image, Filter filter, const resample::Axis& x, const resample::Axis& y) {
  const Sample type = image.type();
  // zimg's weights have 14 bits, which would put the mean of u16 some steps off.
  if (type == Sample::u8 || (type == Sample::u16 && filter != Filter::area))
    return resample::scale(image, filter, x, y);
  if (type == Sample::bit) {
    return threshold(resample::scale(convert(image, {.scale = 255}), filter, x, y),
                     {.level = 127, .ink = Ink::bright});
  }
  if (filter == Filter::point && sample_bytes(type) >= 4) return resample::scale_by_picking(image, x, y);
  return convert(resample::scale_to_floats(convert(image, {.to = Sample::f32}), filter, x, y), {.to = type});
}

}  // namespace

std::string_view name(Filter filter) {
  return filter_names.at(static_cast<std::size_t>(filter));
}

Filter parse_filter(std::string_view name) {
  return static_cast<Filter>(find_name("filter", name, filter_names));
}

PIXKILN_OPERATION(resize, ResizeOptions) {
  declare.help("Scale, with zimg's results for u8 and u16. The area filter is within 1 of OpenCV's.");
  declare.input("image", any_type, "i32 holds labels, and is always scaled by point");
  declare.number("width", &ResizeOptions::width, "Columns; 0 follows the height", 0, max_side);
  declare.number("height", &ResizeOptions::height, "Rows; 0 follows the width", 0, max_side);
  declare.choice("filter", &ResizeOptions::filter, "How samples are weighed",
                 {filter_names.begin(), filter_names.end()});
  declare.choice(
      "fit", &ResizeOptions::fit,
      "All but stretch keep the shape: inside the box, the same without enlarging, or filling it and cropped",
      {"stretch", "inside", "shrink", "cover"});
  declare.example("width=48,filter=bicubic");
  declare.variant("width=100");
  declare.calls(resize);
}

ResizeOptions resample::complete(const ResizeOptions& options, int width, int height, int unit) {
  resize_declaration().check(options);
  if (options.fit == Fit::cover) throw ArgumentError("resize: a frame cannot cover a box; crop it first");
  const ResizeOptions box = deciding_side(options, width, height);
  if (box.width == 0 && box.height == 0) return {width, height, box.filter};
  const std::int64_t new_width = box.width > 0 ? box.width : follow(width, box.height, height, unit);
  const std::int64_t new_height = box.height > 0 ? box.height : follow(height, box.width, width, unit);
  check_size(new_width, new_height);
  return {static_cast<int>(new_width), static_cast<int>(new_height), box.filter};
}

Image resize(const Image& image, const ResizeOptions& options) {
  resize_declaration().check(options);
  if (options.fit == Fit::cover) {
    Image whole = resize(image, deciding_side(options, image.width(), image.height()));
    if (options.width == 0 || options.height == 0) return whole;
    return crop(whole, {(whole.width() - options.width) / 2, (whole.height() - options.height) / 2,
                        options.width, options.height});
  }
  const ResizeOptions full = resample::complete(options, image.width(), image.height(), 1);
  const resample::Axis x{image.width(), full.width};
  const resample::Axis y{image.height(), full.height};
  if (x.changes_nothing() && y.changes_nothing()) return image;
  const Filter filter = image.type() == Sample::i32 ? Filter::point : full.filter;
  const auto scale = [&](const Image& samples) { return scale_samples(samples, filter, x, y); };
  return (filter == Filter::point ? scale(image) : point::mix_by_alpha(image, scale))
      .with_metadata(scaled(image.metadata(), x.scale(), y.scale()));
}

}  // namespace pixkiln
