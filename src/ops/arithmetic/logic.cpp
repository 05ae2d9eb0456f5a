// Comparisons, selection and bitwise logic.
#include <fmt/format.h>

#include <cmath>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "ops/arithmetic/operands.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

using Operands = std::vector<Operand>;

Image compare(std::string_view operation, std::string_view relation, const Operands& operands) {
  const Sample type = arithmetic::numeric_type(operation, operands);
  // i8 cannot hold the 255.
  const Sample work = type == Sample::i8 ? Sample::f32 : arithmetic::comparing_type(type, operands);
  return graph::apply(
      operation,
      {fmt::format("a {} b ? SPLAT(WORK, 255) : SPLAT(WORK, 0)", relation), work, Sample::u8, true},
      operands);
}

Image bitwise(std::string_view operation, std::string_view value, const Operands& operands) {
  const Shape shape = arithmetic::common_shape(operation, operands);
  if (is_float(shape.type)) {
    throw ArgumentError(
        fmt::format("{} takes integers or bits, and the image is {}", operation, to_string(shape)));
  }
  for (const Operand& operand : operands) {
    const auto* number = std::get_if<double>(&operand.value);
    if (number != nullptr &&
        !(*number == std::trunc(*number) && *number >= INT32_MIN && *number <= UINT32_MAX)) {
      throw ArgumentError(fmt::format("{}: {} is not a whole number of 32 bits", operation, *number));
    }
  }
  const std::string formula =
      shape.type == Sample::bit ? fmt::format("({}) & (uchar)1", value) : std::string(value);
  return graph::apply(operation, {formula, shape.type, shape.type, true}, operands);
}

}  // namespace

Image less(const Operand& a, const Operand& b) {
  return compare("less", "<", {a, b});
}

Image less_equal(const Operand& a, const Operand& b) {
  return compare("less_equal", "<=", {a, b});
}

Image greater(const Operand& a, const Operand& b) {
  return compare("greater", ">", {a, b});
}

Image greater_equal(const Operand& a, const Operand& b) {
  return compare("greater_equal", ">=", {a, b});
}

Image equal(const Operand& a, const Operand& b) {
  return compare("equal", "==", {a, b});
}

Image not_equal(const Operand& a, const Operand& b) {
  return compare("not_equal", "!=", {a, b});
}

Image select(const Image& mask, const Operand& a, const Operand& b) {
  graph::require_type("select's mask", mask, {Sample::u8, Sample::bit});
  Shape shape = with_samples(mask.shape(), mask.channels(), Sample::f32);
  if (a.value.index() + b.value.index() > 0) shape = arithmetic::common_shape("select", {a, b});
  if (mask.channels() != 1 && mask.channels() != shape.channels) {
    throw ArgumentError(fmt::format("select: the mask is {}, which does not fit {}", to_string(mask.shape()),
                                    to_string(shape)));
  }
  const Sample work = arithmetic::comparing_type(shape.type, {a, b});
  return graph::apply("select", {"c != (WORK)0 ? a : b", work, shape.type, !is_float(work)}, {a, b, mask});
}

Image bitwise_and(const Operand& a, const Operand& b) {
  return bitwise("bitwise_and", "a & b", {a, b});
}

Image bitwise_or(const Operand& a, const Operand& b) {
  return bitwise("bitwise_or", "a | b", {a, b});
}

Image bitwise_xor(const Operand& a, const Operand& b) {
  return bitwise("bitwise_xor", "a ^ b", {a, b});
}

Image bitwise_not(const Image& image) {
  return bitwise("bitwise_not", "~a", {image});
}

}  // namespace pixkiln
