// An operation on one image as a case, and its variations.
#include <fmt/format.h>

#include <cstring>

#include "base/layout.hpp"
#include "bench/workloads.hpp"

namespace pixkiln::bench {
namespace {

// Rows after which an input repeats. No operation here reaches as far.
constexpr int period = 240;
// Of a view, in pixels on either side.
constexpr int view_margin = 3;

template <typename SourceRow>
HostImage from_rows(const PixelView& rows, int height, SourceRow source_row) {
  HostImage result(with_size(rows.shape, rows.shape.width, height));
  for (int y = 0; y < height; ++y)
    std::memcpy(result.row(y), rows.row(source_row(y)), rows.shape.row_bytes());
  return result;
}

// The reference is slow, so it is given a few periods only, and the middle one of its result is repeated.
HostImage expected_of(const ImageCase& chosen, const PixelView& pattern) {
  const int height = chosen.shape.height;
  const int left_out = chosen.is_local ? round_down(std::max(height - 3 * period, 0), period) : 0;
  HostImage result = chosen.reference(repeated(pattern, height - left_out).view());
  if (left_out == 0) return result;
  return from_rows(result.view(), height, [&](int y) {
    if (y >= height - period) return y - left_out;
    return y < period ? y : period + y % period;
  });
}

Workload image_workload(const ImageCase& chosen, int margin, const Context& context) {
  const Shape& shape = chosen.shape;
  const HostImage pattern = chosen.pattern(with_size(shape, shape.width, period));
  const HostImage framed =
      reference::paint(with_size(shape, shape.width + 2 * margin, period), [&](int x, int y, int c) {
        return reference::sample(pattern.view(), std::clamp(x - margin, 0, shape.width - 1), y, c);
      });
  const HostImage input = repeated(framed.view(), shape.height);
  std::vector<Image> inputs;
  while (inputs.size() < rotation_of(bytes_of(shape)))
    inputs.push_back(crop(upload(input.view(), context), {margin, 0, shape.width, shape.height}));
  const HostImage expected = expected_of(chosen, pattern.view());
  require_equal(chosen.operation(inputs[0]), expected.view(), chosen.tolerance);
  return {[inputs, operation = chosen.operation](std::size_t call) {
            operation(inputs[call % inputs.size()]).evaluate();
          },
          bytes_of(shape) + bytes_of(expected.shape()),
          1.0 * chosen.taps_per_pixel * shape.width * shape.height};
}

Case as_case(const ImageCase& chosen, int margin = 0) {
  return {chosen.name,
          fmt::format("{}{}{}{}", margin > 0 ? "a view of " : "", to_string(chosen.shape),
                      chosen.about.empty() ? "" : ", ", chosen.about),
          [chosen, margin](const Context& context) { return image_workload(chosen, margin, context); },
          chosen.bound};
}

Case varied(ImageCase chosen, Variation variation) {
  Shape& shape = chosen.shape;
  chosen.bound = no_cliff_from(chosen.name);
  switch (variation) {
    case Variation::odd:
      shape = with_size(shape, shape.width + 1, shape.height - 1);
      chosen.name += "-odd";
      break;
    case Variation::view:
      chosen.name += "-view";
      return as_case(chosen, view_margin);
    case Variation::colour:
      shape.channels = 3;
      chosen.name += "-colour";
      break;
    case Variation::tenfold:
      shape = with_size(shape, 2 * shape.width, 5 * shape.height);
      chosen.bound = tenfold_of(chosen.name);
      chosen.name += "-x10";
      break;
    case Variation::tiny:
      shape = with_size(shape, 256, 256);
      chosen.bound = call_alone();
      chosen.name += "-256";
      break;
  }
  return as_case(chosen);
}

}  // namespace

std::size_t bytes_of(const Shape& shape) {
  return shape.row_bytes() * shape.height;
}

std::size_t rotation_of(std::size_t bytes) {
  return std::min(divide_up(rotated_bytes, bytes), most_rotated);
}

void require_equal(const Image& actual, const PixelView& expected, double tolerance) {
  const std::string difference = reference::difference(Download(actual).pixels(), expected, tolerance);
  if (!difference.empty())
    throw DeviceError("the benchmark's result is wrong, so it was not timed: " + difference);
}

HostImage repeated(const PixelView& rows, int height) {
  return from_rows(rows, height, [&](int y) { return y % rows.shape.height; });
}

void add_cases(std::vector<Case>& cases, const ImageCase& usual,
               std::initializer_list<Variation> variations) {
  cases.push_back(as_case(usual));
  for (const Variation variation : variations) cases.push_back(varied(usual, variation));
}

}  // namespace pixkiln::bench
