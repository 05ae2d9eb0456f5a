// Which chunks of a PNG are read. spng gets only those: it would give up at a thousand text chunks, and drop
// a damaged transparency or resolution without a word.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace pixkiln::io {

class PngChunks {
 public:
  /// Throws BadFile if the file ends before its last chunk.
  explicit PngChunks(Bytes file);

  /// The data of the Exif chunk, which may follow the pixels. Empty if there is none.
  [[nodiscard]] Bytes exif() const { return exif_; }
  [[nodiscard]] bool is_animated() const { return animated_; }
  /// Throws BadFile if a chunk that bears on the image has a wrong checksum.
  void verify() const;

  /// Fills `to` with the next bytes of a PNG that has only the chunks that are read. False at its end.
  bool read(std::span<std::uint8_t> to);

 private:
  Bytes file_;
  Bytes exif_;
  bool animated_ = false;
  /// The stretches of the file that read() has yet to give, from `next_` on.
  std::vector<Bytes> unread_;
  std::size_t next_ = 0;
};

}  // namespace pixkiln::io
