// One picture of a batch, from its file to its place in the tensor.
#pragma once

#include <mutex>

#include "io/image_file.hpp"
#include "pixkiln/tensor.hpp"
#include "runtime/buffer.hpp"

namespace pixkiln::tensors {

/// Thread-safe.
class PictureMaker {
 public:
  /// Throws ArgumentError for wrong options. The work runs on `context`.
  PictureMaker(const BatchOptions& options, Context context);

  /// Of one picture in the tensor.
  [[nodiscard]] std::size_t bytes() const {
    return plane().row_bytes() * options_.height * options_.channels;
  }
  /// Fills that many bytes of host memory.
  void make(const io::ImageFile& file, std::byte* to) const;
  /// Fills them in a buffer of the context's. `name` is for errors.
  void make(const Image& decoded, const std::string& name, const runtime::BufferPtr& buffer,
            std::size_t offset) const;

 private:
  /// Half floats are held as u16.
  [[nodiscard]] Shape plane() const;
  [[nodiscard]] ReadOptions read_options(const io::ImageFile& file) const;
  [[nodiscard]] Image fitted(const Image& picture) const;
  void store_normalised(float sample, int channel, std::byte* to) const;
  /// For each channel, what each value of u8 or u16 becomes, and then the background.
  [[nodiscard]] const runtime::BufferPtr& tables_for(Sample type) const;

  BatchOptions options_;
  Context context_;
  mutable std::array<std::once_flag, 2> tables_made_;
  mutable std::array<runtime::BufferPtr, 2> tables_;
};

}  // namespace pixkiln::tensors
