#include "io/png_filters.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "io/decoder.hpp"

namespace pixkiln::io {
namespace {

using ByteLanes = std::uint8_t __attribute__((vector_size(png_row_margin)));
using PairLanes = std::uint16_t __attribute__((vector_size(png_row_margin)));
using QuadLanes = std::uint32_t __attribute__((vector_size(png_row_margin)));

[[gnu::always_inline]] inline ByteLanes lanes_at(const std::uint8_t* bytes) {
  ByteLanes lanes;
  std::memcpy(&lanes, bytes, sizeof lanes);
  return lanes;
}

[[gnu::always_inline]] inline ByteLanes lesser(ByteLanes a, ByteLanes b) {
  return a < b ? a : b;
}

[[gnu::always_inline]] inline ByteLanes gap_between(ByteLanes a, ByteLanes b) {
  return (a > b ? a : b) - lesser(a, b);
}

template <PngFilter filter>
[[gnu::always_inline]] inline ByteLanes guess(ByteLanes left, ByteLanes above, ByteLanes corner) {
  if constexpr (filter == PngFilter::none) return ByteLanes{};
  if constexpr (filter == PngFilter::left) return left;
  if constexpr (filter == PngFilter::above) return above;
  if constexpr (filter == PngFilter::average) return (left & above) + ((left ^ above) >> 1);
  // The one of the three that is nearest to left + above - corner. Where both lie on one side of the corner,
  // that is the furthest, so no distance needs more than a byte.
  const ByteLanes of_left = gap_between(above, corner);
  const ByteLanes of_above = gap_between(left, corner);
  const auto same_side = reinterpret_cast<ByteLanes>((left >= corner) == (above >= corner));
  const ByteLanes least = lesser(lesser(of_left, of_above), gap_between(of_left, of_above) | same_side);
  return of_left == least ? left : (of_above == least ? above : corner);
}

template <typename Work>
void with_filter(PngFilter filter, Work work) {
  using enum PngFilter;
  switch (filter) {
    case none:
      return work(std::integral_constant<PngFilter, none>());
    case left:
      return work(std::integral_constant<PngFilter, left>());
    case above:
      return work(std::integral_constant<PngFilter, above>());
    case average:
      return work(std::integral_constant<PngFilter, average>());
    case paeth:
      return work(std::integral_constant<PngFilter, paeth>());
  }
  throw BadFile("the PNG is damaged: a row has an unknown filter");
}

template <PngFilter filter>
[[gnu::always_inline]] inline ByteLanes differences(const std::uint8_t* row, const std::uint8_t* above,
                                                    std::size_t step) {
  return lanes_at(row) - guess<filter>(lanes_at(row - step), lanes_at(above), lanes_at(above - step));
}

// The sum of the differences' sizes, over a sample of the row.
template <PngFilter filter>
std::uint32_t filter_cost(const PngRowLayout& layout, const std::uint8_t* row, const std::uint8_t* above) {
  constexpr std::size_t sample_spacing = 4 * sizeof(ByteLanes);
  QuadLanes sums{};
  for (std::size_t at = 0; at < layout.bytes; at += sample_spacing) {
    const ByteLanes signed_bytes = differences<filter>(row + at, above + at, layout.step);
    const auto sizes = reinterpret_cast<PairLanes>(lesser(signed_bytes, -signed_bytes));
    const auto pairs = reinterpret_cast<QuadLanes>((sizes & 0xff) + (sizes >> 8));
    sums += (pairs & 0xffff) + (pairs >> 16);
  }
  return sums[0] + sums[1] + sums[2] + sums[3];
}

// Each pixel needs the one before it, so only its own bytes are worked side by side.
template <PngFilter filter, std::size_t step>
void undo_by_pixels(std::size_t bytes, const std::uint8_t* stored, const std::uint8_t* above,
                    std::uint8_t* row) {
  ByteLanes left{};
  ByteLanes corner{};
  for (std::size_t at = 0; at < bytes; at += step) {
    const ByteLanes over = lanes_at(above + at);
    left = lanes_at(stored + at) + guess<filter>(left, over, corner);
    corner = over;
    std::uint64_t pixel = 0;
    std::memcpy(&pixel, &left, sizeof pixel);
    std::memcpy(row + at, &pixel, step);
  }
}

void undo_above(std::size_t bytes, const std::uint8_t* stored, const std::uint8_t* above, std::uint8_t* row) {
  std::size_t at = 0;
  for (; at + sizeof(ByteLanes) <= bytes; at += sizeof(ByteLanes)) {
    const ByteLanes sums = lanes_at(stored + at) + lanes_at(above + at);
    std::memcpy(row + at, &sums, sizeof sums);
  }
  for (; at < bytes; ++at) row[at] = stored[at] + above[at];
}

}  // namespace

void filter_png_row(const PngRowLayout& layout, const std::uint8_t* row, const std::uint8_t* above,
                    std::uint8_t* to) {
  const std::array costs{
      filter_cost<PngFilter::none>(layout, row, above), filter_cost<PngFilter::left>(layout, row, above),
      filter_cost<PngFilter::above>(layout, row, above), filter_cost<PngFilter::average>(layout, row, above),
      filter_cost<PngFilter::paeth>(layout, row, above)};
  *to = static_cast<std::uint8_t>(std::ranges::min_element(costs) - costs.begin());
  with_filter(static_cast<PngFilter>(*to), [layout, row, above, to](auto filter) {
    for (std::size_t at = 0; at < layout.bytes; at += sizeof(ByteLanes)) {
      const ByteLanes lanes = differences<filter>(row + at, above + at, layout.step);
      std::memcpy(to + 1 + at, &lanes, sizeof lanes);
    }
  });
}

void unfilter_png_row(const PngRowLayout& layout, const std::uint8_t* stored, const std::uint8_t* above,
                      std::uint8_t* row) {
  with_filter(static_cast<PngFilter>(*stored++), [&](auto filter) {
    if constexpr (filter == PngFilter::none) {
      std::memcpy(row, stored, layout.bytes);
    } else if constexpr (filter == PngFilter::above) {
      undo_above(layout.bytes, stored, above, row);
    } else {
      constexpr PngFilter known = decltype(filter)::value;
      constexpr std::array by_step{undo_by_pixels<known, 1>, undo_by_pixels<known, 2>,
                                   undo_by_pixels<known, 3>, undo_by_pixels<known, 4>,
                                   undo_by_pixels<known, 6>, undo_by_pixels<known, 8>};
      by_step.at(layout.step <= 4 ? layout.step - 1 : layout.step / 2 + 1)(layout.bytes, stored, above, row);
    }
  });
}

}  // namespace pixkiln::io
