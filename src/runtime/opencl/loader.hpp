// OpenCL's loader is opened at run time, so pixkiln runs where none is installed.
#pragma once

#include <tuple>

namespace pixkiln::runtime::opencl {

/// The loader's function of that name, or null.
void* find_function(const char* name);

template <typename Result, typename... Values>
std::tuple<Values...> parameters_of(Result (*)(Values...));
template <typename Result, typename... Values>
Result result_of(Result (*)(Values...));

}  // namespace pixkiln::runtime::opencl

// These define one of OpenCL's functions without spelling out its types: given its name and how many
// parameters it has, they give the head of the definition, and the parameters' names.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define OPENCL_SIGNATURE(f, count) \
  decltype(pixkiln::runtime::opencl::result_of(f)) f(OPENCL_UP_TO_##count(OPENCL_PARAMETER, f))
#define OPENCL_VALUES(count) OPENCL_UP_TO_##count(OPENCL_VALUE, _)

#define OPENCL_PARAMETER(f, i) \
  std::tuple_element_t<i, decltype(pixkiln::runtime::opencl::parameters_of(f))> value##i
#define OPENCL_VALUE(f, i) value##i
#define OPENCL_UP_TO_1(each, f) each(f, 0)
#define OPENCL_UP_TO_2(each, f) OPENCL_UP_TO_1(each, f), each(f, 1)
#define OPENCL_UP_TO_3(each, f) OPENCL_UP_TO_2(each, f), each(f, 2)
#define OPENCL_UP_TO_4(each, f) OPENCL_UP_TO_3(each, f), each(f, 3)
#define OPENCL_UP_TO_5(each, f) OPENCL_UP_TO_4(each, f), each(f, 4)
#define OPENCL_UP_TO_6(each, f) OPENCL_UP_TO_5(each, f), each(f, 5)
#define OPENCL_UP_TO_7(each, f) OPENCL_UP_TO_6(each, f), each(f, 6)
#define OPENCL_UP_TO_9(each, f) OPENCL_UP_TO_7(each, f), each(f, 7), each(f, 8)
#define OPENCL_UP_TO_10(each, f) OPENCL_UP_TO_9(each, f), each(f, 9)
// NOLINTEND(bugprone-macro-parentheses)
