// What a format's reader offers. Decoders throw BadFile, and blaming() adds the file's name.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

#include "base/coded_jpeg.hpp"
#include "io/streams.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/files.hpp"

namespace pixkiln::io {

class BadFile : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Turns what goes wrong in `work` into a FileError with the name. A size past the limits is an
/// ArgumentError elsewhere, but here it is the file's fault.
template <typename Work>
auto blaming(const std::string& name, Work work) {
  try {
    return work();
  } catch (const BadFile& error) {
    throw FileError(name + ": " + error.what());
  } catch (const ArgumentError& error) {
    throw FileError(name + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw FileError(name + ": the image is too large for this machine's memory");
  }
}

/// No stream grows more than this many times when it is inflated.
inline constexpr std::size_t best_deflate_ratio = 1032;
/// Sound encoders leave up to this many bytes between a scan and the next marker.
inline constexpr unsigned most_jpeg_slack = 8;

/// What decoding a page will give.
struct PageInfo {
  Shape shape;
  Metadata metadata;
  /// It can be decoded in parts that start at multiples of this row.
  int row_unit = shape.height;
};

/// The pages of one file. Thread-safe.
class Decoder {
 public:
  virtual ~Decoder() = default;
  [[nodiscard]] virtual int pages() const { return 1; }
  /// From the headers. Throws if the file is plainly too small for what they claim.
  [[nodiscard]] virtual PageInfo describe(int page) const = 0;
  [[nodiscard]] virtual HostImage decode(int page) const = 0;
  [[nodiscard]] virtual HostImage decode_with(int page, const ReadOptions& /*options*/) const {
    return decode(page);
  }
  [[nodiscard]] virtual Palette palette(int /*page*/) const { return {}; }
  /// Whole row units, or the rest of the page. The metadata may be missing.
  [[nodiscard]] virtual HostImage decode_rows(int page, int /*top*/, int /*count*/) const {
    return decode(page);
  }
  /// The only page, if it is a JPEG of a kind that a device can decode.
  [[nodiscard]] virtual std::optional<CodedJpeg> coded_jpeg() const { return {}; }
  /// What the file shows beyond its pages, such as the rest of an animation, in sentences for the user.
  [[nodiscard]] virtual std::vector<std::string> omissions() const { return {}; }
  /// Whether the page has channels besides colour and alpha. They show nothing, and are not decoded.
  [[nodiscard]] virtual bool has_unread_channels(int /*page*/) const { return false; }
};

inline constexpr const char* animation_notice = "this is an animation, and only its first picture is read";

inline std::string_view text_of(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Throws BadFile if the file has less than the `least` bytes that the size in its header needs.
void require_bytes(std::string_view format, Bytes file, std::size_t least);

void set_profile(Metadata& metadata, const void* profile, std::size_t size);

}  // namespace pixkiln::io
