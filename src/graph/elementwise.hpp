// Steps that treat every sample alike: conversion, arithmetic and users' expressions.
#pragma once

#include "graph/node.hpp"
#include "pixkiln/arithmetic.hpp"

namespace pixkiln::graph {

struct Formula {
  /// An OpenCL expression in vectors `a`, `b`, `c` and so on, of the type `work`.
  std::string value;
  /// A float type, `i32`, or the operands' own.
  Sample work = Sample::f32;
  Sample result = Sample::f32;
  /// The value needs no saturation.
  bool fits = false;
  bool round_away = false;
  /// Dearer than a table lookup, even alone.
  bool costly = false;
  /// Functions that `value` calls. Their names start with STEP, to keep two steps apart.
  std::string functions{};
  /// As for a Step.
  bool from_caller = false;
};

/// The float type that holds every value of `type`, and of f32 or smaller types besides.
constexpr Sample float_for(Sample type) {
  return type == Sample::i32 || type == Sample::f64 ? Sample::f64 : Sample::f32;
}

/// A number as an argument of type f32, f64 or i32.
Scalar scalar_of(Sample type, double value);

/// At least one operand is an image. One with a single channel serves all the others' channels.
Image apply(std::string_view operation, const Formula& formula, const std::vector<Operand>& operands);

}  // namespace pixkiln::graph
