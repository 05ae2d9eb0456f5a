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

constexpr Types whole_types{Sample::bit, Sample::u8, Sample::i8, Sample::u16, Sample::i16, Sample::i32};

Image compare(std::string_view operation, std::string_view relation, const Operands& operands) {
  const Sample type = arithmetic::numeric_type(operation, operands);
  // i8 cannot hold the 255.
  const Sample work = type == Sample::i8 ? Sample::f32 : arithmetic::comparing_type(type, operands);
  return graph::apply(
      operation,
      {fmt::format("a {} b ? SPLAT(WORK, 255) : SPLAT(WORK, 0)", relation), work, Sample::u8, true},
      operands);
}

Image bitwise(std::string_view operation, std::string_view value, const Operands& given) {
  const Operands operands = arithmetic::bits_as_masks(given);
  const Shape shape = arithmetic::common_shape(operation, operands);
  if (is_float(shape.type)) {
    throw ArgumentError(fmt::format("{} takes integers or bits, and the image is {}; {}", operation,
                                    to_string(shape), advice::for_type(shape.type, whole_types)));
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

PIXKILN_OPERATION(less, NoOptions) {
  declare.help("u8: 255 where a sample is below the second operand.");
  arithmetic::two_operands(declare, any_number, 0);
  declare.example("value=128");
  declare.calls(less);
}

Image less(const Operand& a, const Operand& b) {
  return compare("less", "<", {a, b});
}

PIXKILN_OPERATION(less_equal, NoOptions) {
  declare.help("u8: 255 where a sample is at most the second operand.");
  arithmetic::two_operands(declare, any_number, 0);
  declare.example("value=128");
  declare.calls(less_equal);
}

Image less_equal(const Operand& a, const Operand& b) {
  return compare("less_equal", "<=", {a, b});
}

PIXKILN_OPERATION(greater, NoOptions) {
  declare.help("u8: 255 where a sample is above the second operand.");
  arithmetic::two_operands(declare, any_number, 0);
  declare.example("value=128");
  declare.calls(greater);
}

Image greater(const Operand& a, const Operand& b) {
  return compare("greater", ">", {a, b});
}

PIXKILN_OPERATION(greater_equal, NoOptions) {
  declare.help("u8: 255 where a sample is at least the second operand.");
  arithmetic::two_operands(declare, any_number, 0);
  declare.example("value=128");
  declare.calls(greater_equal);
}

Image greater_equal(const Operand& a, const Operand& b) {
  return compare("greater_equal", ">=", {a, b});
}

PIXKILN_OPERATION(equal, NoOptions) {
  declare.help("u8: 255 where a sample equals the second operand.");
  arithmetic::two_operands(declare, any_number, 0);
  declare.example("value=128");
  declare.calls(equal);
}

Image equal(const Operand& a, const Operand& b) {
  return compare("equal", "==", {a, b});
}

PIXKILN_OPERATION(not_equal, NoOptions) {
  declare.help("u8: 255 where a sample differs from the second operand.");
  arithmetic::two_operands(declare, any_number, 0);
  declare.example("value=128");
  declare.calls(not_equal);
}

Image not_equal(const Operand& a, const Operand& b) {
  return compare("not_equal", "!=", {a, b});
}

PIXKILN_OPERATION(select, NoOptions) {
  declare.help("One operand where a mask is not 0, and else the other.");
  declare.input("mask", {Sample::bit, Sample::u8});
  declare.operand("a", any_type, "Where the mask is not 0");
  declare.operand("b", any_type, "Elsewhere");
  declare.pointwise();
  declare.example("b=0", {{.type = Sample::bit}, {.channels = 3}});
  declare.call_by([](const graph::Inputs& in, const NoOptions&) {
    return select(graph::image_at(in, 0), in.at(1), in.at(2));
  });
}

Image select(const Image& mask, const Operand& a, const Operand& b) {
  select_declaration().check(mask);
  Shape shape = with_samples(mask.shape(), mask.channels(), Sample::f32);
  if (a.value.index() + b.value.index() > 0) shape = arithmetic::common_shape("select", {a, b});
  if (mask.channels() != 1 && mask.channels() != shape.channels) {
    throw ArgumentError(fmt::format("select: the mask is {}, which does not fit {}", to_string(mask.shape()),
                                    to_string(shape)));
  }
  const Sample work = arithmetic::comparing_type(shape.type, {a, b});
  return graph::apply("select", {"c != (WORK)0 ? a : b", work, shape.type, !is_float(work)}, {a, b, mask});
}

PIXKILN_OPERATION(bitwise_and, NoOptions) {
  declare.help("AND with a whole number or an image.");
  arithmetic::two_operands(declare, whole_types, -1);
  declare.example("value=240");
  declare.calls(bitwise_and);
}

Image bitwise_and(const Operand& a, const Operand& b) {
  return bitwise("bitwise_and", "a & b", {a, b});
}

PIXKILN_OPERATION(bitwise_or, NoOptions) {
  declare.help("OR with a whole number or an image.");
  arithmetic::two_operands(declare, whole_types, 0);
  declare.example("value=15");
  declare.calls(bitwise_or);
}

Image bitwise_or(const Operand& a, const Operand& b) {
  return bitwise("bitwise_or", "a | b", {a, b});
}

PIXKILN_OPERATION(bitwise_xor, NoOptions) {
  declare.help("XOR with a whole number or an image.");
  arithmetic::two_operands(declare, whole_types, 0);
  declare.example("value=128");
  declare.calls(bitwise_xor);
}

Image bitwise_xor(const Operand& a, const Operand& b) {
  return bitwise("bitwise_xor", "a ^ b", {a, b});
}

PIXKILN_OPERATION(bitwise_not, NoOptions) {
  declare.help("Invert every bit.");
  declare.input("image", whole_types);
  declare.pointwise();
  declare.example("");
  declare.calls(bitwise_not);
}

Image bitwise_not(const Image& image) {
  return bitwise("bitwise_not", "~a", {image});
}

}  // namespace pixkiln
