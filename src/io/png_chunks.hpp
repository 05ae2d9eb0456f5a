// Which chunks of a PNG are read. spng gets only those: it would give up at a thousand text chunks, and drop
// a damaged transparency or resolution without a word.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace pixkiln::io {

inline constexpr std::string_view png_xmp_keyword{"XML:com.adobe.xmp\0", 18};

class PngChunks {
 public:
  /// Throws BadFile if the file ends before its last chunk.
  explicit PngChunks(Bytes file);

  /// The data of the Exif chunk, which may follow the pixels. Empty if there is none.
  [[nodiscard]] Bytes exif() const { return exif_; }
  /// The XMP packet. Empty if there is none, or it is damaged.
  [[nodiscard]] std::vector<std::uint8_t> xmp() const;
  [[nodiscard]] bool is_animated() const { return animated_; }
  /// The deflated rows. If they lie in several chunks, they are put together in `joined`.
  [[nodiscard]] Bytes pixel_stream(std::vector<std::uint8_t>& joined) const;
  /// Throws BadFile if a chunk that bears on the image has a wrong checksum.
  void verify() const;

  /// Fills `to` with the next bytes of a PNG that has only the chunks that are read. False at its end.
  bool read(std::span<std::uint8_t> to);

 private:
  Bytes file_;
  Bytes exif_;
  /// The data of its text chunk, after the keyword.
  Bytes xmp_;
  bool animated_ = false;
  /// The stretches of the file that read() has yet to give, from `next_` on.
  std::vector<Bytes> unread_;
  std::size_t next_ = 0;
};

}  // namespace pixkiln::io
