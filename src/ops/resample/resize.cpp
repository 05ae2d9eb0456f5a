#include "pixkiln/resize.hpp"

#include <cmath>

#include "base/layout.hpp"
#include "base/text.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/point/alpha.hpp"
#include "ops/resample/scaler.hpp"

namespace pixkiln {
namespace {

constexpr std::array<std::string_view, 6> filter_names{"point",   "bilinear", "bicubic",
                                                       "lanczos", "spline36", "gaussian"};

}  // namespace

std::string_view name(Filter filter) {
  return filter_names.at(static_cast<std::size_t>(filter));
}

Filter parse_filter(std::string_view name) {
  return static_cast<Filter>(find_name("filter", name, filter_names));
}

PIXKILN_OPERATION(resize, ResizeOptions) {
  declare.help("Scale u8 or u16, with zimg's results.");
  declare.input("image", {Sample::u8, Sample::u16});
  declare.number("width", &ResizeOptions::width, "Columns; 0 follows the height", 0, max_side);
  declare.number("height", &ResizeOptions::height, "Rows; 0 follows the width", 0, max_side);
  declare.choice("filter", &ResizeOptions::filter, "How samples are weighed",
                 {filter_names.begin(), filter_names.end()});
  declare.example("width=48,filter=bicubic");
  declare.variant("width=100");
  declare.calls(resize);
}

ResizeOptions resample::complete(const ResizeOptions& options, int width, int height, int unit) {
  resize_declaration().check(options);
  if (options.width == 0 && options.height == 0) return {width, height, options.filter};
  const auto follow = [unit](double side, int other_to, int other_from) {
    return std::max<std::int64_t>(std::llround(side * other_to / other_from / unit), 1) * unit;
  };
  const std::int64_t new_width = options.width > 0 ? options.width : follow(width, options.height, height);
  const std::int64_t new_height = options.height > 0 ? options.height : follow(height, options.width, width);
  check_size(new_width, new_height);
  return {static_cast<int>(new_width), static_cast<int>(new_height), options.filter};
}

Image resize(const Image& image, const ResizeOptions& options) {
  const ResizeOptions full = resample::complete(options, image.width(), image.height(), 1);
  const resample::Axis x{image.width(), full.width};
  const resample::Axis y{image.height(), full.height};
  const auto scale = [&](const Image& samples) { return resample::scale(samples, full.filter, x, y); };
  const auto scale_premultiplied = [&](const Image& samples) {
    return is_float(samples.type()) ? resample::scale_to_floats(samples, full.filter, x, y) : scale(samples);
  };
  const bool mixes = full.filter != Filter::point && !(x.changes_nothing() && y.changes_nothing());
  return (mixes ? point::mix_by_alpha(image, scale, scale_premultiplied) : scale(image))
      .with_metadata(scaled(image.metadata(), x.scale(), y.scale()));
}

}  // namespace pixkiln
