#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "ops/arithmetic/exp_f32.cl.hpp"
#include "ops/arithmetic/log_f32.cl.hpp"
#include "ops/arithmetic/operands.hpp"
#include "ops/binary/words.hpp"

namespace pixkiln {
namespace {

using arithmetic::comparing_type;
using arithmetic::numeric_type;
using Operands = std::vector<Operand>;

// `whole` serves where all operands are integer images, and `real` otherwise.
Image exact_or_real(std::string_view operation, std::string whole, std::string real,
                    const Operands& operands) {
  const Sample type = numeric_type(operation, operands);
  const Sample work = comparing_type(type, operands);
  return graph::apply(operation,
                      {is_float(work) ? std::move(real) : std::move(whole), work, type, !is_float(work)},
                      operands);
}

Image in_floats(std::string_view operation, std::string value, bool costly, const Operands& operands) {
  const Sample type = numeric_type(operation, operands);
  return graph::apply(
      operation,
      {.value = std::move(value), .work = graph::float_for(type), .result = type, .costly = costly},
      operands);
}

Image transcendental(std::string_view operation, std::string_view own_f32, const Image& image) {
  if (image.type() == Sample::f64) return in_floats(operation, std::string(operation) + "(a)", true, {image});
  return graph::apply(operation,
                      {.value = "JOIN(STEP, _f32)(a)", .costly = true, .functions = std::string(own_f32)},
                      {image});
}

struct Bounds {
  std::optional<double> low{};
  std::optional<double> high{};
};

Image within_bounds(const Image& image, const Bounds& bounds) {
  graph::require_type("clamp", image, any_number);
  if (bounds.low && bounds.high) return clamp(image, *bounds.low, *bounds.high);
  if (bounds.low) return max(image, *bounds.low);
  return bounds.high ? min(image, *bounds.high) : image;
}

}  // namespace

PIXKILN_OPERATION(add, NoOptions) {
  declare.help("Add a number or an image.");
  arithmetic::two_operands(declare, any_number, 0);
  declare.example("value=40");
  declare.calls(add);
}

Image add(const Operand& a, const Operand& b) {
  return exact_or_real("add", "add_sat(a, b)", "a + b", {a, b});
}

PIXKILN_OPERATION(subtract, NoOptions) {
  declare.help("Subtract a number or an image. Bits lose the other's ink.");
  arithmetic::two_operands(declare, any_type, 0);
  declare.example("");
  declare.calls(subtract);
}

Image subtract(const Operand& a, const Operand& b) {
  const auto* from = std::get_if<Image>(&a.value);
  const auto* taken = std::get_if<Image>(&b.value);
  if (from != nullptr && taken != nullptr && from->type() == Sample::bit && taken->type() == Sample::bit &&
      arithmetic::common_shape("subtract", {a, b}).type == Sample::bit)
    return binary::combine(*from, binary::Logic::only_first, *taken);
  return exact_or_real("subtract", "sub_sat(a, b)", "a - b", arithmetic::bits_as_masks({a, b}));
}

PIXKILN_OPERATION(multiply, NoOptions) {
  declare.help("Multiply by a number or an image.");
  arithmetic::two_operands(declare, any_number, 1);
  declare.example("value=1.5");
  declare.calls(multiply);
}

Image multiply(const Operand& a, const Operand& b) {
  return in_floats("multiply", "a * b", false, {a, b});
}

PIXKILN_OPERATION(divide, NoOptions) {
  declare.help("Divide by a number or an image.");
  arithmetic::two_operands(declare, any_number, 1);
  declare.example("value=4");
  declare.calls(divide);
}

Image divide(const Operand& a, const Operand& b) {
  const bool whole = !is_float(numeric_type("divide", {a, b}));
  return in_floats("divide", whole ? "b == (WORK)0 ? b : a / b" : "a / b", true, {a, b});
}

PIXKILN_OPERATION(pow, NoOptions) {
  declare.help("Raise to a power.");
  arithmetic::two_operands(declare, any_number, 1);
  declare.example("value=0.9");
  declare.calls(pow);
}

Image pow(const Operand& base, const Operand& exponent) {
  return in_floats("pow", "pow(a, b)", true, {base, exponent});
}

PIXKILN_OPERATION(min, NoOptions) {
  declare.help("The lesser of two operands.");
  arithmetic::two_operands(declare, any_number, 0);
  declare.example("value=200");
  declare.calls(min);
}

Image min(const Operand& a, const Operand& b) {
  return exact_or_real("min", "MIN(a, b)", "FLOAT_MIN(a, b)", {a, b});
}

PIXKILN_OPERATION(max, NoOptions) {
  declare.help("The greater of two operands.");
  arithmetic::two_operands(declare, any_number, 0);
  declare.example("value=16");
  declare.calls(max);
}

Image max(const Operand& a, const Operand& b) {
  return exact_or_real("max", "MAX(a, b)", "FLOAT_MAX(a, b)", {a, b});
}

PIXKILN_OPERATION(clamp, Bounds) {
  declare.help("Keep samples within a range. A bound that is not given does not apply.");
  declare.input("image", any_number);
  declare.number("low", &Bounds::low, "The least");
  declare.number("high", &Bounds::high, "The greatest");
  declare.pointwise();
  declare.example("low=16,high=235");
  declare.calls(within_bounds);
}

Image clamp(const Image& image, const Operand& low, const Operand& high) {
  return exact_or_real("clamp", "CLAMP(a, b, c)", "FLOAT_MIN(FLOAT_MAX(a, b), c)", {image, low, high});
}

PIXKILN_OPERATION(abs, NoOptions) {
  declare.help("The magnitude.");
  declare.input("image", any_number);
  declare.pointwise();
  declare.example("", {{.type = Sample::i16}});
  declare.calls(abs);
}

Image abs(const Image& image) {
  return exact_or_real("abs", "MAX(a, sub_sat(SPLAT(WORK, 0), a))", "fabs(a)", {image});
}

PIXKILN_OPERATION(negate, NoOptions) {
  declare.help("Change the sign.");
  declare.input("image", any_number);
  declare.pointwise();
  declare.example("", {{.type = Sample::i16}});
  declare.calls(negate);
}

Image negate(const Image& image) {
  return exact_or_real("negate", "sub_sat(SPLAT(WORK, 0), a)", "-a", {image});
}

PIXKILN_OPERATION(sqrt, NoOptions) {
  declare.help("The square root.");
  declare.input("image", any_number);
  declare.pointwise();
  declare.example("");
  declare.calls(sqrt);
}

Image sqrt(const Image& image) {
  return in_floats("sqrt", "sqrt(a)", true, {image});
}

PIXKILN_OPERATION(exp, NoOptions) {
  declare.help("e to the power of f32 or f64.");
  declare.input("image", {Sample::f32, Sample::f64});
  declare.pointwise();
  declare.example("");
  declare.calls(exp);
}

Image exp(const Image& image) {
  exp_declaration().check(image);
  return transcendental("exp", kernels::exp_f32, image);
}

PIXKILN_OPERATION(log, NoOptions) {
  declare.help("The natural logarithm of f32 or f64.");
  declare.input("image", {Sample::f32, Sample::f64});
  declare.pointwise();
  declare.example("");
  declare.calls(log);
}

Image log(const Image& image) {
  log_declaration().check(image);
  return transcendental("log", kernels::log_f32, image);
}

}  // namespace pixkiln
