// Decodes several JPEGs in the same launches, after Weissenberger and Schmidt (arXiv 2111.09219).
//
// A scan is cut into pieces of equal length, though nobody knows where in a piece a code starts.
// 1. jpeg_guess.cl guesses the decoder's state at each cut.
// 2. jpeg_join.cl reads on from each guess until it meets another. That is a run.
// 3. The host follows the runs from the start of the scan, so these are true. It adds up their blocks and
// DCs.
// 4. jpeg_coefficients.cl reads the true runs again, and now knows where their coefficients belong.
// 5. jpeg_inverse_dct.cl makes the planes, and jpeg_colours.cl the pixels.
#pragma once

#include "base/coded_jpeg.hpp"
#include "graph/node.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::jpeg {

/// The steps in their order. The files must outlive it, and their coefficients fit one buffer.
class Batch {
 public:
  Batch(runtime::DevicePtr device, std::span<const CodedJpeg* const> files);

  /// Steps 1 to 3. Waits for the device.
  void find_runs();
  /// Up to the planes. Waits for the device.
  void reconstruct();
  /// Whether the file has decoded cleanly so far.
  [[nodiscard]] bool is_clean(std::size_t file) const { return clean_[file] != 0; }
  /// As it is stored. Nothing is launched yet.
  [[nodiscard]] Image pixels(std::size_t file) const;

 private:
  /// The first three count words from the start of the batch, and `planes` bytes of planes_.
  struct FileLayout {
    std::uint32_t tables;
    std::uint32_t quantisers;
    std::uint32_t scan;
    std::uint32_t first_block;
    std::uint32_t luma_across;
    std::uint32_t luma_blocks;
    std::uint32_t blocks_per_mcu;
    std::uint32_t mcus_across;
    std::array<std::uint32_t, 3> planes;
    std::uint32_t luma_stride;
    std::uint32_t chroma_stride;
  };

  /// In bits. The last piece of a restart interval stops at its end.
  struct Piece {
    std::uint32_t start;
    std::uint32_t stop;
    std::uint32_t interval_end;
    std::uint32_t file;
  };

  /// The blocks that end in it, and each component's change of DC. After step 3, the sums of those before it.
  struct Run {
    std::uint32_t pieces;
    std::uint32_t blocks;
    std::array<std::uint16_t, 4> dc;
  };

  void lay_out();
  void write_file(std::size_t number, std::byte* batch) const;
  bool follow_runs(std::size_t number, const Run* found, Run* true_runs) const;
  void launch_on_pieces(std::string_view kernel, const std::string_view& text,
                        const runtime::Arguments& more);
  [[nodiscard]] Image plane(std::size_t number, int component) const;

  runtime::DevicePtr device_;
  std::span<const CodedJpeg* const> files_;
  std::vector<FileLayout> layouts_;
  /// For each file, and then the count of all.
  std::vector<std::size_t> first_pieces_;
  /// Not of bool, since threads write it side by side.
  std::vector<char> clean_;
  std::uint32_t pieces_word_ = 0;
  std::size_t words_ = 0;
  std::size_t blocks_ = 0;
  std::size_t plane_bytes_ = 0;
  /// Kept, since ending one waits for its bytes to arrive.
  std::optional<runtime::Sender> batch_sender_;
  std::optional<runtime::Sender> runs_sender_;
  runtime::BufferPtr batch_;
  runtime::BufferPtr guesses_;
  runtime::BufferPtr planes_;
};

/// What a file needs in the largest of a batch's buffers.
inline std::size_t coefficient_bytes(const CodedJpeg& file) {
  return file.blocks() * 64 * sizeof(std::int16_t);
}

}  // namespace pixkiln::jpeg
