// Arithmetic on samples. It all fuses: a chain is one launch, with no image in between.
//
// Images in one call must agree in size, channels and type, and the result has that type. Integer results
// are rounded, halves to even, and saturate; NaN and division by zero give 0. Where a fraction can arise,
// the work is done in f32, or for i32 and f64 in f64.
#pragma once

#include <variant>
#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// An image, or a number that stands for every sample. A new number compiles nothing.
struct Operand {
  Operand(const Image& image) : value(image) {}
  Operand(double number) : value(number) {}

  std::variant<double, Image> value;
};

Image add(const Operand& a, const Operand& b);
/// Of two images of bits, the ink of `a` that is not in `b`.
Image subtract(const Operand& a, const Operand& b);
Image multiply(const Operand& a, const Operand& b);
Image divide(const Operand& a, const Operand& b);
/// Within 16 ulp, as OpenCL's.
Image pow(const Operand& base, const Operand& exponent);
/// Of a number and NaN, these three give the number.
Image min(const Operand& a, const Operand& b);
Image max(const Operand& a, const Operand& b);
Image clamp(const Image& image, const Operand& low, const Operand& high);
Image abs(const Image& image);
Image negate(const Image& image);
Image sqrt(const Image& image);

/// Of f32 or f64: within 3 ulp, with IEEE's special cases. In f32 all devices that keep subnormal numbers
/// give the same bits.
Image exp(const Image& image);
Image log(const Image& image);

/// u8 with the operands' channels: 255 where it holds, else 0.
Image less(const Operand& a, const Operand& b);
Image less_equal(const Operand& a, const Operand& b);
Image greater(const Operand& a, const Operand& b);
Image greater_equal(const Operand& a, const Operand& b);
Image equal(const Operand& a, const Operand& b);
Image not_equal(const Operand& a, const Operand& b);

/// `a` where the mask is not 0, else `b`. The mask is u8 or bits, with one channel or as many as they have.
/// Two numbers give f32.
Image select(const Image& mask, const Operand& a, const Operand& b);

/// Of integers or bits. A number must be whole and fit 32 bits, of which the low ones count.
Image bitwise_and(const Operand& a, const Operand& b);
Image bitwise_or(const Operand& a, const Operand& b);
Image bitwise_xor(const Operand& a, const Operand& b);
Image bitwise_not(const Image& image);

/// Replaces each sample by that column of `table`, a single row of any type but bits: 256 wide for a u8
/// image and 65536 for u16. Either has one channel, or both have the same number.
Image lookup(const Image& image, const Image& table);

inline Image operator+(const Operand& a, const Operand& b) {
  return add(a, b);
}
inline Image operator-(const Operand& a, const Operand& b) {
  return subtract(a, b);
}
inline Image operator*(const Operand& a, const Operand& b) {
  return multiply(a, b);
}
inline Image operator/(const Operand& a, const Operand& b) {
  return divide(a, b);
}
inline Image operator<(const Operand& a, const Operand& b) {
  return less(a, b);
}
inline Image operator<=(const Operand& a, const Operand& b) {
  return less_equal(a, b);
}
inline Image operator>(const Operand& a, const Operand& b) {
  return greater(a, b);
}
inline Image operator>=(const Operand& a, const Operand& b) {
  return greater_equal(a, b);
}
inline Image operator==(const Operand& a, const Operand& b) {
  return equal(a, b);
}
inline Image operator!=(const Operand& a, const Operand& b) {
  return not_equal(a, b);
}
inline Image operator&(const Operand& a, const Operand& b) {
  return bitwise_and(a, b);
}
inline Image operator|(const Operand& a, const Operand& b) {
  return bitwise_or(a, b);
}
inline Image operator^(const Operand& a, const Operand& b) {
  return bitwise_xor(a, b);
}
inline Image operator-(const Image& image) {
  return negate(image);
}
inline Image operator~(const Image& image) {
  return bitwise_not(image);
}

/// These four give a value for each channel, and wait for it. Integer sums are exact up to 2^53. Floats are
/// summed in f64, in an order that depends on the device; one without f64 uses f32 for partial sums.
std::vector<double> sum(const Image& image);
std::vector<double> mean(const Image& image);
/// NaN counts only where there is nothing else.
std::vector<double> min(const Image& image);
std::vector<double> max(const Image& image);

}  // namespace pixkiln
#pragma GCC visibility pop
