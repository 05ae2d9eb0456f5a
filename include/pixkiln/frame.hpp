// Video frames on the device.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pixkiln/binding.hpp"
#include "pixkiln/resize.hpp"

namespace pixkiln::runtime {
class Sender;
}

#pragma GCC visibility push(default)
namespace pixkiln {

/// FFmpeg's names and layouts. More than 8 bits are little-endian u16: its low bits, but in `p010` its high
/// ones. Alpha is ignored on the way in and opaque on the way out.
enum class PixelFormat {
  // clang-format off
  yuv420p, nv12, nv21, p010, p016,
  yuv420p10, yuv420p12, yuv420p16,
  yuv422p, yuv422p10, yuv422p12, yuv422p16,
  yuv444p, yuv444p10, yuv444p12, yuv444p16,
  yuv411p, yuv410p, yuv440p, yuyv422, uyvy422,
  gray, gray10, gray12, gray16,
  rgb24, bgr24, rgba, bgra, rgb48, gbrp, gbrp10, gbrp12, gbrp16,
  // clang-format on
};

/// The numbers are those of ITU-T H.273. Any other of them may be carried, and cannot be converted.
enum class ColourMatrix {
  bt709 = 1,
  /// Read as BT.709 if the frame is at least 1280 wide or more than 576 high, and else as BT.601.
  unspecified = 2,
  fcc = 4,
  /// The same coefficients as `bt601`, under the tag of 625-line video.
  bt470bg = 5,
  bt601 = 6,
  smpte240m = 7,
  bt2020 = 9,
};

/// The colours of pure red, green and blue. The numbers are those of ITU-T H.273, and any other may be
/// carried.
enum class ColourPrimaries {
  bt709 = 1,
  /// Read as BT.2020 in an HDR frame.
  unspecified = 2,
  bt470bg = 5,
  bt601 = 6,
  bt2020 = 9,
  display_p3 = 12,
};

/// How samples stand for light. The numbers are those of ITU-T H.273, and any other may be carried.
/// `pq` and `hlg` are HDR.
enum class ColourTransfer { bt709 = 1, unspecified = 2, pq = 16, hlg = 18 };

/// `unspecified` is read as limited in YUV, and as full in grey and RGB.
enum class ColourRange { unspecified, limited, full };

/// Where a chroma sample lies among its luma samples.
enum class ChromaSiting { left, centre, top_left, top, bottom_left, bottom };

enum class FieldOrder { progressive, top_first, bottom_first };

std::string_view name(PixelFormat format);
std::string_view name(ColourMatrix matrix);
/// These take any letter case and FFmpeg's spellings. They throw ArgumentError, listing the names.
PixelFormat parse_pixel_format(std::string_view name);
ColourMatrix parse_colour_matrix(std::string_view name);
ColourPrimaries parse_colour_primaries(std::string_view name);
ColourTransfer parse_colour_transfer(std::string_view name);
ColourRange parse_colour_range(std::string_view name);
ChromaSiting parse_chroma_siting(std::string_view name);
FieldOrder parse_field_order(std::string_view name);

struct Ratio {
  int numerator = 0;
  int denominator = 0;
  bool operator==(const Ratio&) const = default;
};

struct FrameFormat {
  PixelFormat pixels = PixelFormat::yuv420p;
  int width = 0;
  int height = 0;
  ChromaSiting siting = ChromaSiting::left;
  FieldOrder fields = FieldOrder::progressive;
  ColourMatrix matrix = ColourMatrix::unspecified;
  ColourRange range = ColourRange::unspecified;
  /// A pixel's width to its height. 0:0 is unknown, and read as square.
  Ratio aspect{};
  ColourPrimaries primaries = ColourPrimaries::unspecified;
  ColourTransfer transfer = ColourTransfer::unspecified;
  /// The brightest light in a PQ clip, as its metadata says: MaxCLL, or else the mastering display's peak.
  /// 0 is unknown.
  float peak_nits = 0;

  /// Subsampled sizes are rounded up. Interleaved samples are channels: two in NV12's chroma, and four for
  /// each two pixels of YUYV.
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

/// The caller's plane, to read; `pitch` is the distance between its rows in bytes.
struct PlaneView {
  const void* data = nullptr;
  std::size_t pitch = 0;
};

/// The caller's plane, to write.
struct PlaneBuffer {
  void* data = nullptr;
  std::size_t pitch = 0;
};

/// Copies the planes, which are free again on return.
Frame upload(const FrameFormat& format, std::span<const PlaneView> planes,
             const Context& context = Context::standard());
/// Waits for the frame. Bytes between rows are left alone.
void download(const Frame& frame, std::span<const PlaneBuffer> planes);

/// Memory to decode frames into, which a GPU reads at the bus's full speed and a CPU uses in place.
/// With a few of these in turn and a Download for each plane of the result, uploads, kernels and
/// downloads all overlap. For one thread at a time.
class FrameStaging {
 public:
  explicit FrameStaging(const FrameFormat& format, Context context = Context::standard());

  [[nodiscard]] const FrameFormat& format() const { return format_; }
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
  bool operator==(const Margins&) const = default;
};

/// The format that crop() gives. Throws ArgumentError unless `top` and `left` fall between chroma samples,
/// in each field if the frame is interlaced.
FrameFormat cropped(const FrameFormat& format, const Margins& margins);
/// A view: nothing is copied.
Frame crop(const Frame& frame, const Margins& margins);

/// The black bars around the picture, or nothing if all is black. Waits for the frame. A clip's bars are the
/// least of its frames'.
std::optional<Margins> find_bars(const Frame& frame);

/// What is left unset stays as it is, where it can: RGB has full range, and YUV made from it has limited
/// range and the matrix that is usual at its size.
struct FrameConversion {
  std::optional<PixelFormat> pixels{};
  /// A side that follows the other is made even, and an interlaced height a multiple of 4.
  /// The filter also serves chroma.
  ResizeOptions size{};
  ColourMatrix matrix = ColourMatrix::unspecified;
  ColourRange range = ColourRange::unspecified;
  std::optional<ChromaSiting> siting{};
  /// An ordered pattern instead of rounding, where the result has fewer bits.
  bool dither = false;
  /// Tone-maps PQ and HLG to BT.709 for a BT.1886 display, in 8 bits unless `pixels` is set. Other frames
  /// stay as they are. Without `peak_nits`, convert() waits for the frame to measure its peak.
  bool sdr = false;
};

/// The format that convert() gives. Its aspect keeps the displayed shape.
FrameFormat converted(const FrameFormat& format, const FrameConversion& to);
/// Within 1 of zimg (2 if 16 bits are also enlarged), and equal to it if depth, range and matrix stay.
/// Interlaced frames are scaled field by field. Only `sdr` converts primaries and transfer.
Frame convert(const Frame& frame, const FrameConversion& to);
Frame convert(const Frame& frame, PixelFormat to);
Frame resize(const Frame& frame, const ResizeOptions& options);

}  // namespace pixkiln
#pragma GCC visibility pop

PIXKILN_BINDS(FrameFormat, 8, self.pixels, self.width, self.height, self.siting, self.fields, self.matrix,
              self.range, self.aspect);
PIXKILN_BINDS(FrameConversion, 6, self.pixels, self.size, self.matrix, self.range, self.siting, self.dither);
