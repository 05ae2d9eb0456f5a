#pragma once

#include "graph/declaration.hpp"
#include "graph/elementwise.hpp"

namespace pixkiln::arithmetic {

/// The shape of all the images among the operands. Throws ArgumentError if there is none, or two differ.
Shape common_shape(std::string_view operation, const std::vector<Operand>& operands);

/// Their type, which must not be bits.
Sample numeric_type(std::string_view operation, const std::vector<Operand>& operands);

/// A type that holds every operand exactly enough: the images' own if there is no number, else a float.
Sample comparing_type(Sample type, const std::vector<Operand>& operands);

/// Where bits meet u8, such as a comparison's result, they become its 0 and 255.
std::vector<Operand> bits_as_masks(std::vector<Operand> operands);

/// Declares the inputs of a pointwise operation on two operands. Without the second, it takes `usual`.
void two_operands(graph::Declaration<NoOptions>& declare, Types types, double usual);

}  // namespace pixkiln::arithmetic
