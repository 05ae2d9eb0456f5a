#include "source_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "builtins.cl.hpp"
#include "calls.cl.hpp"
#include "pixkiln/error.hpp"
#include "runtime/native/calls.hpp"

namespace pixkiln::precompile {
namespace {

// The vector types, and convert_T(), as_T(), vloadN() and vstoreN().
std::string typed_names() {
  std::string text =
      "typedef unsigned char uchar;\ntypedef unsigned short ushort;\ntypedef unsigned int uint;\n"
      "typedef unsigned long ulong;\ntypedef __SIZE_TYPE__ size_t;\n"
      "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  constexpr std::array widths{2, 3, 4, 8, 16};
  for (const char* type :
       {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"}) {
    text +=
        fmt::format("#define convert_{0}(v) (({0})(v))\n#define as_{0}(v) __builtin_astype(v, {0})\n", type);
    for (const int lanes : widths) {
      text += fmt::format(
          "typedef {0} {0}{1} __attribute__((ext_vector_type({1})));\n"
          "#define convert_{0}{1}(v) __builtin_convertvector(v, {0}{1})\n"
          "#define as_{0}{1}(v) __builtin_astype(v, {0}{1})\n",
          type, lanes);
    }
  }
  for (const int lanes : widths) {
    text += fmt::format(
        "#define vload{0}(offset, p) LOAD_LANES({0}, offset, p)\n"
        "#define vstore{0}(v, offset, p) STORE_LANES({0}, v, offset, p)\n",
        lanes);
  }
  return text;
}

}  // namespace

const std::string& standard_library() {
  static const std::string text = fmt::format("{}{}#define PIECE_SPANS {}\n#define REGISTER_BYTES {}\n{}",
                                              typed_names(), kernels::builtins, runtime::native::piece_spans,
                                              runtime::native::register_bytes, kernels::calls);
  return text;
}

std::string kernel_entry(std::string_view kernel, std::string_view preprocessed) {
  const std::string opening = fmt::format("void {}(", kernel);
  const std::size_t start = preprocessed.rfind(opening);
  if (start == std::string_view::npos) throw Error(fmt::format("the program has no '{}'", opening));
  std::string_view parameters = preprocessed.substr(start + opening.size());
  parameters = parameters.substr(0, parameters.find(')'));
  std::vector<std::string> values;
  for (std::string_view parameter : split_text(parameters, ',')) {
    parameter = trim(parameter);
    const std::string_view type = parameter.substr(0, parameter.find_last_of(" \n*") + 1);
    values.push_back(fmt::format("ARGUMENT({}, {})", type, values.size()));
  }
  return fmt::format("void ENTRY(const Argument* arguments) {{\n  {}({});\n}}\n", kernel,
                     fmt::join(values, ",\n"));
}

}  // namespace pixkiln::precompile
