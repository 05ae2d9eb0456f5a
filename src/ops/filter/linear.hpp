// Weighted sums of a window, for the blurs and the other linear filters.
#pragma once

#include "ops/canvas/borders.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::filtering {

using Weights = std::vector<double>;
using Matrix = std::vector<Weights>;

struct Sharpening {
  double amount = 0;
  double threshold = 0;
};

/// Adds to the image its difference from `blurred`, which is in the type of its sums.
Image sharpened(const Image& image, const Image& blurred, Sharpening sharpening);

struct Separable {
  Weights down;
  Weights across;
  /// Whole weights and one division keep sums of integers exact, as far as the float type holds them.
  int divisor = 1;
  /// The result is the image sharpened by the sums, and has its type.
  std::optional<Sharpening> sharpening{};
};

/// Sums down and then across, with mirrored borders. The result has the type `to`.
Image convolve_separable(std::string_view operation, const Image& image, const Separable& weights, Sample to);

/// Any weights and border, by the quicker way. Which one that is does not depend on the device.
Image convolve_matrix(std::string_view operation, const Image& image, const Matrix& weights,
                      const canvas::Outside& outside, Sample to);

/// They add up to 1.
Weights gaussian_weights(double sigma, int radius);

/// The image in one of the types that the filters' kernels take: u8, u16, f32 or f64. No value changes.
Image in_kernel_type(const Image& image);

/// A buffer with these values, which is kept for the next call that has the same.
template <typename T>
runtime::BufferPtr send_table(runtime::Device& device, const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  const std::string key = "table " + std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return *device.remember<runtime::BufferPtr>(key, [&] { return runtime::copy_to_device(device, bytes); });
}

}  // namespace pixkiln::filtering
