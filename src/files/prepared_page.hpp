// A page between its file and the device. The host does its part first, while a driver may still be starting.
#pragma once

#include <span>
#include <variant>

#include "io/image_file.hpp"
#include "pixkiln/image.hpp"

namespace pixkiln::files {

/// Whether the context's device decodes JPEG faster than the host. Waits until it is open.
bool decodes_jpeg(const Context& context);

class PreparedPage {
 public:
  explicit PreparedPage(HostImage pixels);
  PreparedPage(const io::ImageFile& file, CodedJpeg jpeg);
  /// Decodes the page, unless it is a JPEG that a GPU could decode, and has at least `least_coded_pixels`.
  PreparedPage(const io::ImageFile& file, int page, std::int64_t least_coded_pixels = worth_a_launch);

  [[nodiscard]] bool is_coded() const { return std::holds_alternative<Coded>(content_); }
  /// Of its pixels.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Decodes those that are still coded in the same launches, if the device decodes JPEG.
  static void decode_together(std::span<PreparedPage* const> pages, const Context& context);
  /// What is coded and does not decode cleanly on the device goes to libjpeg, which may throw FileError.
  Image to_device(const Context& context) &&;

 private:
  // libjpeg decodes a smaller picture in less time than a GPU takes for its launches and two waits.
  static constexpr std::int64_t worth_a_launch = 200'000;

  struct Coded {
    io::ImageFile file;
    CodedJpeg jpeg;
  };

  std::size_t bytes_ = 0;
  /// The file alone is a JPEG that the device has refused.
  std::variant<io::ImageFile, Coded, HostImage, Image> content_;
};

/// A page of the file on the device, by the faster way.
Image load(const io::ImageFile& file, int page, const Context& context);

}  // namespace pixkiln::files
