// Your own OpenCL C 1.2 on pixkiln's images, through its cache. A compile error is a DeviceError whose log
// counts your lines.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct ExpressionOptions {
  /// By default the first input's.
  std::optional<Sample> to{};
  /// Further names for the code, each a `float`, or a `double` if an image is f64. New values compile
  /// nothing.
  std::map<std::string, double> scalars{};
};

/// One scalar expression for every sample, such as "a > limit ? a : mix(a, b, 0.5f)". It fuses like any
/// built-in step. Up to eight inputs of one size are `a`, `b`, `c` and so on, each of its own type, and one
/// with a single channel serves all the others' channels. The value is rounded and saturated as by convert().
Image expression(const std::string& code, const std::vector<Image>& inputs,
                 const ExpressionOptions& options = {});

/// A number is converted to its parameter's type, and an image must have the type of its PK_IMAGE. Otherwise
/// an ArgumentError names the parameter. Integers of one size serve for each other, and bits are `uint`
/// words. Where a type is no scalar, or depends on `#if`, the argument goes in unchecked and as it is.
using KernelArgument = std::variant<Image, std::int32_t, std::uint32_t, std::int64_t, float, double>;

struct LaunchOptions {
  /// Work-items in x and y; by default the result's size. They are rounded up to whole groups, so a kernel
  /// must check its bounds.
  std::optional<std::array<int, 2>> items{};
  /// By default 32x8, or less where the device needs it.
  std::optional<std::array<int, 2>> group{};
  /// Clear the result first, for a kernel that does not write all of it.
  bool zeroed = false;
};

/// Whole kernels by name. launch() is thread-safe.
///
/// A kernel's first parameter is its result. `PK_IMAGE(type, name)` declares an image, and
/// `PK_ROW(name, y)` points to the samples of a row; `name_width` and `name_height` are its size.
///
///     kernel void shift(PK_IMAGE(uchar, out), PK_IMAGE(const uchar, in), int by) {
///       const int x = get_global_id(0), y = get_global_id(1);
///       if (x < out_width && y < out_height) PK_ROW(out, y)[x] = PK_ROW(in, y)[(x + by) % in_width];
///     }
class Kernels {
 public:
  explicit Kernels(Context context = Context::standard()) : context_(std::move(context)) {}

  /// `source` defines a kernel of that name, and anything else that it needs.
  void add(const std::string& name, std::string source);

  /// Starts the kernel on a new image of the shape `result`. It must not write to its other images.
  [[nodiscard]] Image launch(const std::string& name, const Shape& result,
                             const std::vector<KernelArgument>& arguments,
                             const LaunchOptions& options = {}) const;

 private:
  Context context_;
  std::map<std::string, std::string> sources_;
};

}  // namespace pixkiln
#pragma GCC visibility pop
