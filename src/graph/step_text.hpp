// A step's OpenCL text for the types that it is used on.
#pragma once

#include "graph/fusion.hpp"

namespace pixkiln::graph {

enum class StepChannels {
  all,
  /// As if the result and every input had one. For a step that does not mix them.
  one,
};

/// The text between its macros, with STEP left to be defined.
std::string step_source(const Step& step, const Shape& result, std::span<const NodePtr> operands,
                        StepChannels channels = StepChannels::all);

/// Appends what stands for that text in a program's key, and is far quicker to make.
void append_step_key(std::string& key, const Step& step, const Shape& result,
                     std::span<const NodePtr> operands, StepChannels channels = StepChannels::all);

}  // namespace pixkiln::graph
