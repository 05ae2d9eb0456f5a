#pragma once

#include <tiffio.h>

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace pixkiln::io {

/// libtiff on a stream, with its messages kept instead of printed. For one thread at a time.
class TiffHandle {
 public:
  /// For reading from memory: the page whose directory starts at `directory`, or else the first.
  explicit TiffHandle(Bytes file, std::uint64_t directory = 0);
  /// For writing; `mode` is TIFFOpen's. The stream stays open.
  TiffHandle(std::FILE* stream, const char* mode);
  /// For writing to memory.
  TiffHandle();
  TiffHandle(const TiffHandle&) = delete;
  TiffHandle& operator=(const TiffHandle&) = delete;
  ~TiffHandle();

  [[nodiscard]] TIFF* get() const { return tiff_; }
  /// The content so far of a handle in memory.
  [[nodiscard]] Bytes bytes() const { return bytes_; }

  /// Throws BadFile with libtiff's message unless the call `succeeded`.
  void check(bool succeeded) const;
  /// Some decoders only complain of lost pixels, and go on. This tells whether `call` made one do so.
  template <typename Call>
  void check_decoding(Call call) {
    message_.clear();
    const bool succeeded = call();
    check(succeeded && message_.empty());
  }

  /// The value of a tag, or its default.
  template <typename T>
  [[nodiscard]] std::optional<T> field(std::uint32_t tag) const {
    T value{};
    return TIFFGetFieldDefaulted(tiff_, tag, &value) == 1 ? std::optional(value) : std::nullopt;
  }

  template <typename... Values>
  void set(std::uint32_t tag, Values... values) {
    check(TIFFSetField(tiff_, tag, values...) == 1);
  }

 private:
  friend struct TiffCallbacks;
  void open(const char* mode);

  TIFF* tiff_ = nullptr;
  std::FILE* stream_ = nullptr;
  Bytes bytes_;
  std::vector<std::uint8_t> written_;
  std::uint64_t position_ = 0;
  std::string message_;
  std::uint64_t directory_ = 0;
  /// The value of a known tag lay past the end of the file, which libtiff only warns of.
  bool lacks_tag_ = false;
};

}  // namespace pixkiln::io
