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
  graph::require_type(operation, image, {Sample::f32, Sample::f64});
  if (image.type() == Sample::f64) return in_floats(operation, std::string(operation) + "(a)", true, {image});
  return graph::apply(operation,
                      {.value = "JOIN(STEP, _f32)(a)", .costly = true, .functions = std::string(own_f32)},
                      {image});
}

}  // namespace

Image add(const Operand& a, const Operand& b) {
  return exact_or_real("add", "add_sat(a, b)", "a + b", {a, b});
}

Image subtract(const Operand& a, const Operand& b) {
  const auto* from = std::get_if<Image>(&a.value);
  const auto* taken = std::get_if<Image>(&b.value);
  if (from != nullptr && taken != nullptr && arithmetic::common_shape("subtract", {a, b}).type == Sample::bit)
    return binary::combine(*from, binary::Logic::only_first, *taken);
  return exact_or_real("subtract", "sub_sat(a, b)", "a - b", {a, b});
}

Image multiply(const Operand& a, const Operand& b) {
  return in_floats("multiply", "a * b", false, {a, b});
}

Image divide(const Operand& a, const Operand& b) {
  const bool whole = !is_float(numeric_type("divide", {a, b}));
  return in_floats("divide", whole ? "b == (WORK)0 ? b : a / b" : "a / b", true, {a, b});
}

Image pow(const Operand& base, const Operand& exponent) {
  return in_floats("pow", "pow(a, b)", true, {base, exponent});
}

Image min(const Operand& a, const Operand& b) {
  return exact_or_real("min", "MIN(a, b)", "FLOAT_MIN(a, b)", {a, b});
}

Image max(const Operand& a, const Operand& b) {
  return exact_or_real("max", "MAX(a, b)", "FLOAT_MAX(a, b)", {a, b});
}

Image clamp(const Image& image, const Operand& low, const Operand& high) {
  return exact_or_real("clamp", "CLAMP(a, b, c)", "FLOAT_MIN(FLOAT_MAX(a, b), c)", {image, low, high});
}

Image abs(const Image& image) {
  return exact_or_real("abs", "MAX(a, sub_sat(SPLAT(WORK, 0), a))", "fabs(a)", {image});
}

Image negate(const Image& image) {
  return exact_or_real("negate", "sub_sat(SPLAT(WORK, 0), a)", "-a", {image});
}

Image sqrt(const Image& image) {
  return in_floats("sqrt", "sqrt(a)", true, {image});
}

Image exp(const Image& image) {
  return transcendental("exp", kernels::exp_f32, image);
}

Image log(const Image& image) {
  return transcendental("log", kernels::log_f32, image);
}

}  // namespace pixkiln
