// What each image format offers. Decoders throw BadFile, and blaming() adds the file's name.
#pragma once

#include <memory>
#include <stdexcept>

#include "base/files.hpp"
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

/// The pages of one file. Thread-safe.
class Decoder {
 public:
  virtual ~Decoder() = default;
  [[nodiscard]] virtual int pages() const = 0;
  [[nodiscard]] virtual HostImage decode(int page) const = 0;
};

std::unique_ptr<Decoder> open_tiff(MappedFile file);
HostImage decode_png(Bytes file);
HostImage decode_jpeg(Bytes file);
HostImage decode_pnm(Bytes file);

/// Whether a file starts like one of these formats.
bool is_image_file(const std::filesystem::path& path);

/// Bits, u8 or u16.
void encode_png(const PixelView& pixels, const Metadata& metadata, OutputFile& file);
/// Grey or RGB in u8.
void encode_jpeg(const PixelView& pixels, const Metadata& metadata, int quality, OutputFile& file);
/// Bits, or grey or RGB in u8 or u16.
void encode_pnm(const PixelView& pixels, OutputFile& file);

/// The profile, unless the pixels have since left its colour space.
Bytes fitting_profile(const Metadata& metadata, const Shape& shape);
void set_profile(Metadata& metadata, const void* profile, std::size_t size);

}  // namespace pixkiln::io
