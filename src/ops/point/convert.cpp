#include "base/layout.hpp"
#include "base/sample_types.hpp"
#include "graph/declaration.hpp"
#include "graph/elementwise.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {

PIXKILN_OPERATION(convert, ConvertOptions) {
  declare.help("value * scale + offset, rounded and saturated to a type.");
  declare.input("image", any_type);
  declare.choice("to", &ConvertOptions::to, "The new type", sample_type_names(Sample::u8), Sample::u8);
  declare.number("scale", &ConvertOptions::scale, "Factor");
  declare.number("offset", &ConvertOptions::offset, "Added after scaling");
  declare.choice("rounding", &ConvertOptions::rounding, "Where halves go", {"even", "away"});
  declare.pointwise();
  declare.example("to=u16,scale=257");
  declare.variant("scale=1");
  declare.calls(convert);
}

Image convert(const Image& image, const ConvertOptions& options) {
  convert_declaration().check(image, options);
  const bool scaled = options.scale != 1 || options.offset != 0;
  if (!scaled && options.to == image.type()) return image;

  graph::Formula formula{
      .value = "a", .result = options.to, .round_away = options.rounding == Rounding::away};
  if (!scaled) {
    formula.work = is_float(image.type()) ? image.type() : Sample::i32;
    return graph::apply("convert", formula, {image});
  }
  formula.value = "a * b + c";
  formula.work = std::max(graph::float_for(image.type()), graph::float_for(options.to));
  return graph::apply("convert", formula, {image, options.scale, options.offset});
}

}  // namespace pixkiln
