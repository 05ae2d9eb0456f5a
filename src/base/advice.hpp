// What an error tells the caller to do to an image. Code stands between backticks, and runs as it stands.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "base/syntax.hpp"
#include "pixkiln/pixels.hpp"

namespace pixkiln {

/// A set of sample types.
class Types {
 public:
  constexpr Types(std::initializer_list<Sample> types) {
    for (const Sample type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }

  [[nodiscard]] constexpr bool contains(Sample type) const {
    return (bits_ >> static_cast<unsigned>(type) & 1U) != 0;
  }
  [[nodiscard]] std::vector<Sample> list() const;
  /// "u8, u16 or f32".
  [[nodiscard]] std::string names() const;

 private:
  unsigned bits_ = 0;
};

inline constexpr Types any_type{Sample::bit, Sample::u8,  Sample::i8,  Sample::u16,
                                Sample::i16, Sample::i32, Sample::f32, Sample::f64};
inline constexpr Types any_number{Sample::u8,  Sample::i8,  Sample::u16, Sample::i16,
                                  Sample::i32, Sample::f32, Sample::f64};

namespace advice {

/// A call of an operation. In Python and C++, IMAGE stands for its input.
using Call = Spellings;

Call plain(std::string_view operation);
Call converting(Sample to, int scale = 1, int offset = 0);
Call reordering(const std::vector<int>& order);
Call cropping(int width, int height);

/// The calls one after another: `grey otsu`, `pixkiln.otsu(pixkiln.grey(image))` or `otsu(grey(image))`.
std::string code(const std::vector<Call>& calls);

/// How an image of the type `from` gets one of the types `wanted`. Where the right way depends on the
/// values, each way comes with the values that it suits.
std::string for_type(Sample from, Types wanted);

/// How two images get one size, type and number of channels. It mends the first of these that differs.
std::string for_unlike(const Shape& first, const Shape& second);

}  // namespace advice
}  // namespace pixkiln
