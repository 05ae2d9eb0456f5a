// Arithmetic in the catalog, where the second operand is a number.
#include "graph/declaration.hpp"
#include "pixkiln/arithmetic.hpp"

namespace pixkiln {
namespace {

template <int Default>
struct Number {
  double value = Default;
};

template <Image (*Function)(const Operand&, const Operand&), int Default = 0>
Operation with_number(std::string name, std::string help) {
  const auto call = [](const Image& image, const Number<Default>& number) {
    return Function(image, number.value);
  };
  return graph::Declaration<Number<Default>>(std::move(name), std::move(help), call)
      .number("value", &Number<Default>::value, "The second operand")
      .operation();
}

struct Range {
  double low = 0;
  double high = 255;
};

}  // namespace

Operation abs_operation() {
  return graph::declare("abs", "The magnitude.", abs);
}

Operation add_operation() {
  return with_number<add>("add", "Add a number.");
}

Operation bitwise_and_operation() {
  return with_number<bitwise_and, -1>("bitwise_and", "AND with a whole number.");
}

Operation bitwise_not_operation() {
  return graph::declare("bitwise_not", "Invert every bit.", bitwise_not);
}

Operation bitwise_or_operation() {
  return with_number<bitwise_or>("bitwise_or", "OR with a whole number.");
}

Operation bitwise_xor_operation() {
  return with_number<bitwise_xor>("bitwise_xor", "XOR with a whole number.");
}

Operation clamp_operation() {
  const auto call = [](const Image& image, const Range& range) {
    return clamp(image, range.low, range.high);
  };
  return graph::Declaration<Range>("clamp", "Keep samples within a range.", call)
      .number("low", &Range::low, "The least")
      .number("high", &Range::high, "The greatest")
      .operation();
}

Operation divide_operation() {
  return with_number<divide, 1>("divide", "Divide by a number.");
}

Operation equal_operation() {
  return with_number<equal>("equal", "u8: 255 where a sample equals a number.");
}

Operation exp_operation() {
  return graph::declare("exp", "e to the power of f32 or f64.", exp);
}

Operation greater_operation() {
  return with_number<greater>("greater", "u8: 255 where a sample is above a number.");
}

Operation greater_equal_operation() {
  return with_number<greater_equal>("greater_equal", "u8: 255 where a sample is at least a number.");
}

Operation less_operation() {
  return with_number<less>("less", "u8: 255 where a sample is below a number.");
}

Operation less_equal_operation() {
  return with_number<less_equal>("less_equal", "u8: 255 where a sample is at most a number.");
}

Operation log_operation() {
  return graph::declare("log", "The natural logarithm of f32 or f64.", log);
}

Operation max_operation() {
  return with_number<max>("max", "The greater of a sample and a number.");
}

Operation min_operation() {
  return with_number<min>("min", "The lesser of a sample and a number.");
}

Operation multiply_operation() {
  return with_number<multiply, 1>("multiply", "Multiply by a number.");
}

Operation negate_operation() {
  return graph::declare("negate", "Change the sign.", negate);
}

Operation not_equal_operation() {
  return with_number<not_equal>("not_equal", "u8: 255 where a sample differs from a number.");
}

Operation pow_operation() {
  return with_number<pow, 1>("pow", "Raise to a power.");
}

Operation sqrt_operation() {
  return graph::declare("sqrt", "The square root.", sqrt);
}

}  // namespace pixkiln
