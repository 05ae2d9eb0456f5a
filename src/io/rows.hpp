// From a row as files store it to a row of a HostImage, for every format, and back for bits.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "pixkiln/pixels.hpp"

namespace pixkiln {
class ColourTransform;
}

namespace pixkiln::io {

enum class ColourModel { grey, inverted_grey, rgb, palette, cmyk, inverted_cmyk };
enum class Alpha { none, straight, premultiplied };
enum class Number { unsigned_integer, signed_integer, floating };

/// Samples of 16, 32 and 64 bits are in the host's byte order; others are packed, high bit first.
struct RowEncoding {
  ColourModel model = ColourModel::grey;
  int bits = 8;
  /// In a pixel: the colours, then the extra samples. All of those but alpha are ignored.
  int samples = 1;
  Alpha alpha = Alpha::none;
  Number number = Number::unsigned_integer;
  /// The value of white, where that is not all ones.
  std::optional<int> maximum{};
  std::vector<std::array<std::uint8_t, 4>> palette{};
  /// The one colour that is transparent.
  std::optional<std::array<std::uint16_t, 3>> key{};
  /// How many extra samples come before alpha.
  int before_alpha = 0;
};

int colour_samples(ColourModel model);

/// For one thread at a time; copy it for more.
class RowDecoder {
 public:
  /// Throws BadFile for an encoding that it cannot read, and ArgumentError for a size past the limits.
  RowDecoder(RowEncoding encoding, std::int64_t width, std::int64_t height);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const RowEncoding& encoding() const { return encoding_; }
  /// From now on, a palette's indices are not looked up. Other encodings are left as they are.
  void keep_indices();
  /// Whether it decodes CMYK of whole numbers.
  [[nodiscard]] bool has_inks() const {
    return colour_samples(encoding_.model) == 4 && shape_.type != Sample::f32;
  }
  /// From four inks to RGB, in the type of shape(). Without one, the inks are taken as ideal.
  void show_inks_by(std::shared_ptr<const ColourTransform> transform) { inks_ = std::move(transform); }

  /// `planes` has one row with all samples, or a row for each.
  void decode(std::span<const std::uint8_t* const> planes, std::uint8_t* pixels);
  void decode(const std::uint8_t* row, std::uint8_t* pixels) { decode({&row, 1}, pixels); }

 private:
  void unpack(std::span<const std::uint8_t* const> planes);
  void look_up(std::uint8_t* pixels) const;
  template <typename T>
  void interpret(T* pixels) const;
  void interpret_as_floats(std::span<const std::uint8_t* const> planes, float* pixels) const;
  template <typename T>
  void gather(std::span<const std::uint8_t* const> planes, T* pixels) const;

  RowEncoding encoding_;
  Shape shape_;
  /// Among the samples of a pixel.
  int alpha_index_ = 0;
  bool zero_is_ink_ = false;
  std::vector<std::uint16_t> samples_;
  std::shared_ptr<const ColourTransform> inks_;
};

void swap_byte_pairs(std::span<std::uint8_t> bytes);

/// A row of bits as bytes, leftmost pixel highest. With `inverted`, ink is 0.
void bits_to_bytes(const std::uint32_t* words, int width, bool inverted, std::uint8_t* bytes);

}  // namespace pixkiln::io
