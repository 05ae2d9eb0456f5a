#include "ops/resample/plan.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::resample {
namespace {

// The most outputs that a tile may have along an axis, if each input takes `unit` of `capacity`. 0 if not
// even one fits.
int longest_tile(const Taps& taps, int unit, int capacity) {
  const auto fits = [&](int length) {
    for (int start = 0; start < taps.outputs(); start += length) {
      const int last = std::min(start + length, taps.outputs()) - 1;
      if ((taps.first[last] + taps.count - taps.first[start]) * unit > capacity) return false;
    }
    return true;
  };
  // Longer ones would leave a small picture too few groups.
  int length = 8 * std::min(capacity, 32);
  while (length > 0 && !fits(length)) --length;
  return length;
}

std::optional<Tiling> choose_tiling(const Taps& x, const Taps& y, int channels, bool horizontal_first) {
  if (horizontal_first) {
    const graph::Int2 capacity{64, 32};
    // An odd count of taps gets one more.
    const int rows = longest_tile(y, 1, capacity[1] - y.count % 2);
    return rows > 0 ? std::optional(Tiling{capacity, {capacity[0], rows}}) : std::nullopt;
  }
  // Neighbouring tiles both compute the columns that their taps share, so more taps want wider tiles.
  constexpr int samples = 4096;
  int width = 256;
  while (width < samples && 4 * (x.count * channels + 16) > width) width *= 2;
  // A tile starts reading at a multiple of 16 in memory.
  const int columns = longest_tile(x, channels, width - 15);
  return columns > 0 ? std::optional(
                           Tiling{{width, samples / width}, {columns, samples / width}, width == 256 ? 2 : 1})
                     : std::nullopt;
}

using Tables = std::vector<std::byte>;

template <typename T>
int append_table(Tables& tables, const std::vector<T>& values) {
  constexpr std::size_t alignment = 64;
  const std::size_t start = round_up(tables.size(), alignment);
  tables.resize(start);
  std::ranges::copy(std::as_bytes(std::span(values)), std::back_inserter(tables));
  return static_cast<int>(start);
}

// `place(output, tap)` says where a weight goes in a table of `outputs` by `count`.
template <typename Weight = std::int16_t, typename Place>
TapPlaces lay_out(Tables& tables, const Taps& taps, int outputs, int count, Place place) {
  std::vector<int> first = taps.first;
  first.resize(outputs, first.back());
  std::vector<Weight> weights(static_cast<std::size_t>(outputs) * count);
  for (int output = 0; output < outputs; ++output) {
    for (int tap = 0; tap < count; ++tap)
      weights[place(output, tap)] = static_cast<Weight>(taps.weight(output, tap));
  }
  return {append_table(tables, first), append_table(tables, weights), count};
}

// Each `band` outputs get the taps of them all, pair by pair.
TapPlaces lay_out_in_pairs(Tables& tables, const Taps& taps, int band) {
  const auto lead = [&](int output) { return taps.first[output] - taps.first[output - output % band]; };
  int count = 0;
  for (int output = 0; output < taps.outputs(); ++output)
    count = std::max(count, round_up(lead(output) + taps.count, 2));
  std::vector<int> first;
  std::vector<std::int16_t> weights(static_cast<std::size_t>(round_up(taps.outputs(), band)) * count);
  for (int output = 0; output < taps.outputs(); ++output) {
    if (output % band == 0) first.push_back(taps.first[output]);
    const auto start = static_cast<std::size_t>(output - output % band) * count;
    for (int tap = 0, place = lead(output); tap < taps.count; ++tap, ++place)
      weights[start + (place / 2 * band + output % band) * 2 + place % 2] =
          static_cast<std::int16_t>(taps.weight(output, tap));
  }
  return {append_table(tables, first), append_table(tables, weights), count};
}

TapPlaces lay_out_by_tap(Tables& tables, const Taps& taps) {
  return lay_out(tables, taps, taps.outputs(), taps.count,
                 [&](int output, int tap) { return tap * taps.outputs() + output; });
}

TapPlaces lay_out_by_pair(Tables& tables, const Taps& taps) {
  return lay_out(tables, taps, taps.outputs(), round_up(taps.count, 2),
                 [&](int output, int tap) { return (tap / 2 * taps.outputs() + output) * 2 + tap % 2; });
}

// As weigh_columns() in strips_across_first.cl reads them.
TapPlaces lay_out_in_blocks(Tables& tables, const Taps& taps) {
  const int count = round_up(taps.count, 8);
  return lay_out(tables, taps, round_up(taps.outputs(), widest_span), count, [&](int output, int tap) {
    return (output / 16 * 2 + output % 8 / 4) * 8 * count + tap / 8 * 64 + output % 4 * 16 +
           output % 16 / 8 * 8 + tap % 8;
  });
}

// As weigh_columns() in strips_down_first.cl reads them: each output starts at a pair of inputs.
TapPlaces lay_out_for_bands(Tables& tables, const Taps& taps) {
  const bool any_odd = std::ranges::any_of(taps.first, [](int first) { return first % 2 != 0; });
  Taps paired{round_up(taps.count + (any_odd ? 1 : 0), 2), {}, {}};
  for (int output = 0; output < taps.outputs(); ++output) {
    const int lead = taps.first[output] % 2;
    paired.first.push_back(taps.first[output] / 2);
    for (int tap = -lead; tap < paired.count - lead; ++tap)
      paired.weights.push_back(tap < 0 ? 0 : taps.weight(output, tap));
  }
  return lay_out(tables, paired, round_up(taps.outputs(), widest_span), paired.count,
                 [&](int output, int tap) {
                   return output / 16 * 16 * paired.count + tap / 2 * 32 + output % 16 * 2 + tap % 2;
                 });
}

std::string key_of(const Axis& axis) {
  const std::array<double, 6> numbers{1.0 * axis.from, 1.0 * axis.to,           axis.from_offset,
                                      axis.to_offset,  axis.fields ? 1.0 : 0.0, axis.ratio};
  // As bytes, since each frame needs it and printing is slow.
  return {reinterpret_cast<const char*>(numbers.data()), sizeof(numbers)};
}

}  // namespace

std::shared_ptr<const DeviceTaps> float_taps_for(runtime::Device& device, Filter filter, const Axis& axis) {
  return device.remember<DeviceTaps>(
      fmt::format("float taps {} {}", static_cast<int>(filter), key_of(axis)), [&] {
        const Taps taps = make_taps(filter, axis, Precision::floating);
        const int outputs = round_up(axis.to, widest_span);
        Tables tables;
        const TapPlaces places = lay_out<float>(tables, taps, outputs, taps.count,
                                                [&](int output, int tap) { return tap * outputs + output; });
        return DeviceTaps{runtime::copy_to_device(device, tables), places};
      });
}

std::shared_ptr<const Plan> plan_for(runtime::Device& device, Filter filter, const Axis& x, const Axis& y,
                                     int channels) {
  const std::string key =
      fmt::format("resize {} {} {} {}", static_cast<int>(filter), channels, key_of(x), key_of(y));
  return device.remember<Plan>(key, [&] {
    const Taps across = make_taps(filter, x, Precision::fixed);
    const Taps down = make_taps(filter, y, Precision::fixed);
    const bool order = horizontal_first(x, y);
    auto tiling =
        device.schedule() == Schedule::gpu ? choose_tiling(across, down, channels, order) : std::nullopt;
    // The most groups that NVIDIA's devices take down a grid.
    if (tiling && divide_up(y.to, tiling->tile[1]) > 65535) tiling.reset();
    const auto for_tiles = order ? lay_out_by_pair : lay_out_by_tap;
    const auto for_strips = order ? lay_out_in_blocks : lay_out_for_bands;
    const auto lay_out_across = tiling ? for_tiles : for_strips;
    Tables tables;
    const TapPlaces x_places = lay_out_across(tables, across);
    const TapPlaces y_places = lay_out_in_pairs(tables, down, tiling ? tiling->band : 1);
    return Plan{order, tiling, runtime::copy_to_device(device, tables), x_places, y_places};
  });
}

}  // namespace pixkiln::resample
