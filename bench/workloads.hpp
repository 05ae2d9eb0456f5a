// What the families of cases share.
#pragma once

#include "bench/cases.hpp"
#include "bench/inputs.hpp"
#include "pixkiln/pixkiln.hpp"
#include "tests/reference/operations.hpp"

namespace pixkiln::bench {

/// Twice the largest cache that we know of, an H200's.
constexpr std::size_t rotated_bytes = std::size_t{120} << 20;
/// Small pictures stay in a cache however many there are.
constexpr std::size_t most_rotated = 64;

inline Bound no_cliff_from(std::string name) {
  return {std::move(name), 1.5};
}
/// Ten times the pixels may take twelve times as long.
inline Bound tenfold_of(std::string name) {
  return {std::move(name), 1.2};
}
inline Bound call_alone() {
  return {.gpu_milliseconds = 0.03};
}

std::size_t bytes_of(const Shape& shape);
/// How many inputs of this size to take in turn.
std::size_t rotation_of(std::size_t bytes);
void require_equal(const Image& actual, const PixelView& expected, double tolerance = 0);
/// The picture's rows over and over, to `height`.
HostImage repeated(const PixelView& rows, int height);

/// An operation on one image.
struct ImageCase {
  std::string name;
  std::string about;
  Shape shape;
  /// Makes some rows of the input, which then repeat.
  HostImage (*pattern)(const Shape&);
  ImageFunction operation;
  std::function<HostImage(const PixelView&)> reference;
  /// A row of the result depends on the rows near it alone.
  bool is_local = true;
  double tolerance = 0;
  int taps_per_pixel = 0;
  Bound bound{};
};

enum class Variation { odd, view, colour, tenfold, tiny };

/// Appends the case, and then its variations.
void add_cases(std::vector<Case>& cases, const ImageCase& usual,
               std::initializer_list<Variation> variations = {});

std::vector<Case> array_cases();
std::vector<Case> filter_cases();
std::vector<Case> page_cases();
std::vector<Case> frame_cases();
std::vector<Case> warp_cases();
std::vector<Case> blend_cases();
std::vector<Case> fuse_cases();
std::vector<Case> jpeg_cases();

}  // namespace pixkiln::bench
