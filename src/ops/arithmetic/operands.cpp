#include "ops/arithmetic/operands.hpp"

#include <fmt/format.h>

#include "pixkiln/error.hpp"

namespace pixkiln::arithmetic {

Shape common_shape(std::string_view operation, const std::vector<Operand>& operands) {
  std::optional<Shape> common;
  for (const Operand& operand : operands) {
    const auto* image = std::get_if<Image>(&operand.value);
    if (image == nullptr) continue;
    if (common && *common != image->shape()) {
      throw ArgumentError(fmt::format("{}: the images must be alike, and are {} and {}; {}", operation,
                                      to_string(*common), to_string(image->shape()),
                                      advice::for_unlike(*common, image->shape())));
    }
    common = image->shape();
  }
  if (!common) throw ArgumentError(fmt::format("{}: at least one operand must be an image", operation));
  return *common;
}

Sample numeric_type(std::string_view operation, const std::vector<Operand>& operands) {
  const Shape shape = common_shape(operation, operands);
  if (shape.type != Sample::bit) return shape.type;
  throw ArgumentError(fmt::format("{} takes numbers, and the image is {}; {}", operation, to_string(shape),
                                  advice::for_type(shape.type, any_number)));
}

Sample comparing_type(Sample type, const std::vector<Operand>& operands) {
  for (const Operand& operand : operands) {
    if (std::holds_alternative<double>(operand.value)) return graph::float_for(type);
  }
  return type;
}

void two_operands(graph::Declaration<NoOptions>& declare, Types types, double usual) {
  declare.operand("image", types);
  declare.operand("value", types, "The second operand").default_number = usual;
  declare.pointwise();
}

}  // namespace pixkiln::arithmetic
