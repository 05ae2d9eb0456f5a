// Joining overlapping pictures without a visible seam.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

enum class BlendWeights { f32, i16 };

struct MultiBandOptions {
  int bands = 5;
  BlendWeights weights = BlendWeights::f32;
};

struct Blended {
  /// i16 with three channels, not clamped to 0..255, and 0 outside the mask.
  Image image;
  /// u8: 255 where any image had weight.
  Image mask;
};

/// OpenCV's `cv::detail::MultiBandBlender`, including its loss of up to 1 at each band. With i16 weights
/// the result is OpenCV's bit for bit. With f32 weights, OpenCV sums the columns at a level's ends in
/// another order, which can change a sample by 1 for each band. For one thread at a time.
class MultiBandBlender {
 public:
  explicit MultiBandBlender(const MultiBandOptions& options = {});
  MultiBandBlender(MultiBandBlender&&) noexcept;
  MultiBandBlender& operator=(MultiBandBlender&&) noexcept;
  ~MultiBandBlender();

  /// Starts a new result that covers `area`.
  void prepare(const Rect& area);
  /// `image` is u8 or i16 with three channels, and lies inside the area with its top left at `corner`.
  /// `mask` is u8 of the same size. Both may be read until the result has been computed, and until then
  /// their pyramids take another 2.4 bytes a pixel (3.4 for i16).
  void feed(const Image& image, const Image& mask, Point corner);
  /// Ends the result; prepare() starts the next.
  Blended blend();

 private:
  struct Canvas;
  MultiBandOptions options_;
  std::unique_ptr<Canvas> canvas_;
};

/// Which edges of the canvas join the opposite ones. A 360-degree panorama is `horizontal`.
enum class Wrap { none, horizontal, vertical, both };

/// In any letter case, and also as enblend names them. Throws ArgumentError, listing the names.
Wrap parse_wrap(std::string_view name);

struct LayerBlendOptions {
  /// How many times the picture is halved, 1 to 29: differences fade over about 2^levels pixels either
  /// side of a seam. By default that follows the size of the result and of the overlaps, and -1 to -29 take
  /// so many fewer. It is cut down to what the largest layer has room for.
  std::optional<int> levels{};
  Wrap wrap = Wrap::none;
  /// The result covers this as well as all layers.
  std::optional<Rect> canvas{};
  /// Of the result: u8, u16 or f32, in which white is 1. By default that of the layers.
  std::optional<Sample> type{};
  /// Seams run where the layers agree. Otherwise they run midway through the overlaps.
  bool optimise_seams = true;
  /// Finds seams on the finest grid that memory allows, which takes longer.
  bool fine_seams = false;
  /// First multiplies each colour of each layer by the factor that brings it closest to its neighbours.
  bool match_exposure = false;
};

/// Blends grey or RGB layers of one type (u8, u16 or f32), each at its metadata's position and in any
/// order. If they agree along their seams, the result is exactly their pixels. Pixels with alpha 0 have no
/// effect, and a layer without alpha is opaque. The result encloses all layers, and has its position and
/// their greatest alpha. It must fit the device; blend() takes files of any size.
Image blend_layers(const std::vector<Image>& layers, const LayerBlendOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
