#include "ops/arithmetic/operands.hpp"

#include <fmt/format.h>

#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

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

std::vector<Operand> bits_as_masks(std::vector<Operand> operands) {
  const auto image_of = [&](Sample type) -> Image* {
    for (Operand& operand : operands) {
      if (auto* image = std::get_if<Image>(&operand.value); image != nullptr && image->type() == type)
        return image;
    }
    return nullptr;
  };
  const Image* bytes = image_of(Sample::u8);
  if (Image* bits = image_of(Sample::bit); bits != nullptr && bytes != nullptr)
    *bits = reorder(convert(*bits, {.scale = 255}), std::vector(bytes->channels(), 0));
  return operands;
}

void two_operands(graph::Declaration<NoOptions>& declare, Types types, double usual) {
  declare.operand("image", types);
  declare.operand("value", types, "The second operand").default_number = usual;
  declare.pointwise();
}

}  // namespace pixkiln::arithmetic
