// The parameters of a user's kernel, read from its source. OpenCL itself only compares the size of each
// argument, so it would take the int 2 for the float 2.8e-45.
#pragma once

#include "base/advice.hpp"
#include "pixkiln/own_code.hpp"
#include "runtime/program.hpp"

namespace pixkiln::own_code {

/// One of OpenCL's scalar types.
struct ScalarType {
  std::string_view name;
  /// The images whose samples it may stand for. Integers of one size serve for each other.
  Types samples;
  /// Adds the number as this type. False if it does not hold that value.
  bool (*add)(runtime::Arguments& arguments, const KernelArgument& number);
};

struct KernelParameter {
  std::string name;
  /// It was declared with PK_IMAGE.
  bool is_image = false;
  /// Null if the source does not say it plainly, or it is no scalar type.
  const ScalarType* type = nullptr;
};

/// With the result first. Empty if the list cannot be read without a preprocessor.
std::vector<KernelParameter> parameters_of(std::string_view kernel, std::string_view source);

/// These throw an ArgumentError that names the parameter.
void check_result(std::string_view kernel, const KernelParameter& parameter, Sample type);
void check_image(std::string_view kernel, const KernelParameter& parameter, const Image& image);
void add_number(std::string_view kernel, const KernelParameter& parameter, const KernelArgument& number,
                runtime::Arguments& arguments);

}  // namespace pixkiln::own_code
