// Pixels in host memory, and the terms that describe any image.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace pixkiln {

/// The type of one channel of one pixel.
///
/// `bit` is packed as in Leptonica: a row is native-endian 32-bit words, the leftmost pixel in the most
/// significant bit, and 1 is ink. Bits past the width are ignored on the way in and 0 on the way out.
enum class Sample { bit, u8, i8, u16, i16, i32, f32, f64 };

std::string_view name(Sample type);

/// No image is wider or higher than this, so that kernels can count pixels of a row in an `int`.
inline constexpr int max_side = 1 << 20;
/// No image has more pixels than this, so that a histogram's counts fit `i32`.
inline constexpr std::int64_t max_pixels = (std::int64_t{1} << 31) - 1;
/// No layer lies further from the canvas's origin than this.
inline constexpr int max_position = 1 << 29;

/// Channels are interleaved: grey, grey and alpha, RGB or RGBA. Alpha is not premultiplied.
struct Shape {
  int width = 0;
  int height = 0;
  int channels = 1;
  Sample type = Sample::u8;

  /// Bytes that the pixels of one row take, without padding.
  [[nodiscard]] std::size_t row_bytes() const;
  bool operator==(const Shape&) const = default;
};

/// For messages: "640x480 u8 with 3 channels".
std::string to_string(const Shape& shape);

struct Point {
  int x = 0;
  int y = 0;
  bool operator==(const Point&) const = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  bool operator==(const Rect&) const = default;
};

/// Pixels per inch.
struct Resolution {
  double x = 0;
  double y = 0;
  bool operator==(const Resolution&) const = default;
};

/// What a file says about its pixels. Operations hand on that of their first input.
struct Metadata {
  std::optional<Resolution> resolution{};
  /// Of the top left pixel, on a larger canvas.
  std::optional<Point> position{};
  std::shared_ptr<const std::vector<std::uint8_t>> icc_profile{};
  /// The last of two or four channels is known to be opacity: the file said so, or declare_alpha() did.
  /// Operations that mix pixels then weigh each one's colour by it. An Image with one or three channels
  /// never has this set.
  bool alpha = false;
  /// What the camera noted, from its TIFF header on, and an XMP packet in UTF-8. Pixels are read upright, so
  /// the rotation tag in each is 1. A file that is written gets its own size and resolution in the Exif
  /// block, and no thumbnail.
  std::shared_ptr<const std::vector<std::uint8_t>> exif{};
  std::shared_ptr<const std::vector<std::uint8_t>> xmp{};

  /// `auto [resolution, position, profile] = metadata` binds these three members, however many follow them.
  template <std::size_t index, typename Self>
  requires std::is_same_v<std::remove_cvref_t<Self>, Metadata>
  friend constexpr decltype(auto) get(Self&& self) {
    // NOLINTBEGIN(bugprone-use-after-move): each takes another member.
    return std::get<index>(std::forward_as_tuple(std::forward<Self>(self).resolution,
                                                 std::forward<Self>(self).position,
                                                 std::forward<Self>(self).icc_profile));
    // NOLINTEND(bugprone-use-after-move)
  }
};

/// Someone else's pixels, to read. `stride` is the distance between rows in bytes.
struct PixelView {
  Shape shape;
  const void* data = nullptr;
  std::size_t stride = 0;

  template <typename T = std::uint8_t>
  [[nodiscard]] const T* row(int y) const {
    return reinterpret_cast<const T*>(static_cast<const std::byte*>(data) + stride * y);
  }
};

/// Pixels in host memory, laid out so that a device that shares it can take them without a copy.
class HostImage {
 public:
  /// The pixels start undefined. Throws ArgumentError for an empty shape or one past the limits.
  explicit HostImage(const Shape& shape);
  explicit HostImage(const PixelView& pixels);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] PixelView view() const { return {shape_, memory_.get(), stride_}; }

  template <typename T = std::uint8_t>
  [[nodiscard]] T* row(int y) {
    return reinterpret_cast<T*>(memory_.get() + stride_ * y);
  }
  template <typename T = std::uint8_t>
  [[nodiscard]] const T* row(int y) const {
    return view().row<T>(y);
  }

  Metadata metadata;

 private:
  Shape shape_;
  std::size_t stride_;
  std::unique_ptr<std::byte, void (*)(void*)> memory_;
};

}  // namespace pixkiln
#pragma GCC visibility pop

template <>
struct std::tuple_size<pixkiln::Metadata> : std::integral_constant<std::size_t, 3> {};

template <std::size_t index>
struct std::tuple_element<index, pixkiln::Metadata> {
  using type = std::remove_reference_t<decltype(get<index>(std::declval<pixkiln::Metadata&>()))>;
};
