// Video frames on the device.
#pragma once

#include <span>
#include <vector>

#include "pixkiln/resize.hpp"

namespace pixkiln {

namespace runtime {
class Sender;
}

/// FFmpeg's names. `yuv420p` is also known as I420.
enum class PixelFormat { yuv420p, nv12 };

std::string_view name(PixelFormat format);
/// In any letter case. Throws ArgumentError, listing the names.
PixelFormat parse_pixel_format(std::string_view name);

/// Where a chroma sample lies among its four luma samples.
enum class ChromaSiting { left, centre, top_left };

enum class FieldOrder { progressive, top_first, bottom_first };

struct FrameFormat {
  PixelFormat pixels = PixelFormat::yuv420p;
  int width = 0;
  int height = 0;
  ChromaSiting siting = ChromaSiting::left;
  FieldOrder fields = FieldOrder::progressive;

  /// Chroma planes have half the size, rounded up. NV12's has two channels.
  [[nodiscard]] std::vector<Shape> plane_shapes() const;
  /// Of a frame without padding, as in a raw file.
  [[nodiscard]] std::size_t bytes() const;
  bool operator==(const FrameFormat&) const = default;
};

/// One Image for each plane, and like them lazy and immutable.
class Frame {
 public:
  /// Throws ArgumentError unless the planes have the format's shapes.
  Frame(const FrameFormat& format, std::vector<Image> planes);

  [[nodiscard]] const FrameFormat& format() const { return format_; }
  [[nodiscard]] const std::vector<Image>& planes() const { return planes_; }

 private:
  FrameFormat format_;
  std::vector<Image> planes_;
};

/// The caller's plane; `pitch` is the distance between its rows in bytes.
struct PlaneView {
  const void* data = nullptr;
  std::size_t pitch = 0;
};

/// Copies the planes, which are free again on return.
Frame upload(const FrameFormat& format, std::span<const PlaneView> planes,
             const Context& context = Context::standard());

/// Memory to decode frames into, which a GPU reads at the bus's full speed and a CPU uses in place.
/// With a few of these in turn and a Download for each plane of the result, uploads, kernels and
/// downloads all overlap. For one thread at a time.
class FrameStaging {
 public:
  explicit FrameStaging(const FrameFormat& format, Context context = Context::standard());

  /// Waits until they may be written: the planes one after another, without padding.
  /// After an upload() their address and content are new.
  [[nodiscard]] std::span<std::byte> bytes();
  /// Returns at once.
  [[nodiscard]] Frame upload();

 private:
  FrameFormat format_;
  Context context_;
  std::shared_ptr<runtime::Sender> sender_;
};

/// Rows and columns to take off each side.
struct Margins {
  int top = 0;
  int bottom = 0;
  int left = 0;
  int right = 0;
};

/// The format that crop() gives. Throws ArgumentError unless `top` and `left` are even, as chroma needs,
/// and in an interlaced frame `top` is a multiple of 4.
FrameFormat cropped(const FrameFormat& format, const Margins& margins);
/// A view: nothing is copied.
Frame crop(const Frame& frame, const Margins& margins);

/// Luma and chroma with the same filter, chroma at its siting, interlaced frames field by field.
Frame resize(const Frame& frame, const ResizeOptions& options);

/// After resize() this costs nothing: the scaler writes the new layout itself.
Frame convert(const Frame& frame, PixelFormat to);

}  // namespace pixkiln
