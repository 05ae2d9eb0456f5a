// The facts of each sample type. Python's dtypes, TIFF's formats and the kernels' macros all come from here.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pixkiln/pixels.hpp"

namespace pixkiln {

/// The values are NumPy's letters.
enum class NumberKind : char { truth = 'b', natural = 'u', whole = 'i', real = 'f' };

struct SampleType {
  Sample type;
  std::string_view name;
  NumberKind kind;
  /// A kernel holds a bit as a byte.
  std::size_t bytes;
  std::string_view opencl_name;
  /// Of an integer type. For floats these are the black and white of a picture.
  double lowest;
  double highest;
};

/// In the order of Sample.
inline constexpr auto sample_types = [] {
  using enum NumberKind;
  return std::to_array<SampleType>({{Sample::bit, "bit", truth, 1, "uchar", 0, 1},
                                    {Sample::u8, "u8", natural, 1, "uchar", 0, 255},
                                    {Sample::i8, "i8", whole, 1, "char", -128, 127},
                                    {Sample::u16, "u16", natural, 2, "ushort", 0, 65535},
                                    {Sample::i16, "i16", whole, 2, "short", -32768, 32767},
                                    {Sample::i32, "i32", whole, 4, "int", -2147483648.0, 2147483647},
                                    {Sample::f32, "f32", real, 4, "float", 0, 1},
                                    {Sample::f64, "f64", real, 8, "double", 0, 1}});
}();

constexpr const SampleType& facts_of(Sample type) {
  return sample_types.at(static_cast<std::size_t>(type));
}

/// Of the types from `first` on.
inline std::vector<std::string> sample_type_names(Sample first = Sample::bit) {
  std::vector<std::string> names;
  for (const SampleType& known : sample_types) {
    if (known.type >= first) names.emplace_back(known.name);
  }
  return names;
}

}  // namespace pixkiln
