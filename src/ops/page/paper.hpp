// The brightness of the paper under a page's ink. Pages are u8 with one channel, in a buffer with slack.
#pragma once

#include <array>

#include "graph/node.hpp"

namespace pixkiln::page {

/// Of any picture, as a page.
Image in_grey(const Image& image);

/// A histogram on the host.
class Counts {
 public:
  explicit Counts(const Download& histogram);

  [[nodiscard]] const std::array<std::int32_t, 256>& by_value() const { return counts_; }
  /// Pixels from `low` to `high`, which may lie outside 0 to 255.
  [[nodiscard]] double between(int low, int high) const;
  /// Of the values up to `high`; 0 if there are none.
  [[nodiscard]] double mean(int high = 255) const;
  /// The least value that this share of the pixels does not pass.
  [[nodiscard]] int quantile(double share) const;

 private:
  std::array<std::int32_t, 256> counts_{};
};

/// The shift of the largest cell of cells.cl that is no wider than this, if any is.
int cell_shift(double pixels);
Shape cells_of(const Shape& shape, int shift);

/// Launches a kernel over the bands of an image. Its `texts` follow cells.cl.
void launch_on_bands(runtime::Device& device, std::string_view kernel,
                     std::initializer_list<std::string_view> texts, const Shape& shape, int shift,
                     const runtime::Arguments& arguments);

/// A page on a grid that is fine enough for marks up to `size` pixels wide: dark ones, or light if
/// `inverted`.
struct Cells {
  Cells(Image its_page, int size, bool is_inverted = false);

  Image page;
  bool inverted;
  int shift;
  /// The marks' width in cells.
  int mark;
  Image means;
  /// Of the means.
  Download counts;
};

/// Whether the marks are brighter than their ground. Waits for the device.
bool has_light_ink(const Cells& cells);

class Paper {
 public:
  /// The marks are not paper. Waits for the device.
  explicit Paper(const Cells& cells);

  /// The page as dark ink on paper of the brightness `white`, which may pass 255. `smoothing` is 0, 1 or 2.
  [[nodiscard]] Image divide(double white, int smoothing = 0) const;

 private:
  Image page_;
  int shift_;
  bool inverted_;
  Image near_;
  Image far_;
  Image means_;
  float dimmest_;
};

}  // namespace pixkiln::page
