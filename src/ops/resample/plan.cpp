#include "ops/resample/plan.hpp"

#include <fmt/core.h>

#include "base/layout.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::resample {
namespace {

// The most outputs that a tile may have along an axis, if each input takes `unit` of `capacity` and
// tiles start reading at a multiple of `alignment`. 0 if not even one fits.
int longest_tile(const Taps& taps, int unit, int alignment, int capacity) {
  const auto fits = [&](int length) {
    for (int start = 0; start < taps.outputs(); start += length) {
      const int last = std::min(start + length, taps.outputs()) - 1;
      if ((taps.first[last] + taps.count) * unit - round_down(taps.first[start] * unit, alignment) >
          capacity) {
        return false;
      }
    }
    return true;
  };
  // Longer ones would leave a small picture too few groups.
  int length = 8 * std::min(capacity, 32);
  while (length > 0 && !fits(length)) length -= length > 32 ? 8 : 1;
  return length;
}

std::optional<Tiling> choose_tiling(const Taps& x, const Taps& y, int channels, bool horizontal_first) {
  if (horizontal_first) {
    const graph::Int2 capacity{channels <= 2 ? 128 : 64, 32};
    // An odd count of taps gets one more.
    const int rows = longest_tile(y, 1, 1, capacity[1] - y.count % 2);
    return rows > 0 ? std::optional(Tiling{capacity, {capacity[0], rows}}) : std::nullopt;
  }
  // Neighbouring tiles both compute the columns that their taps share, so more taps want wider tiles.
  constexpr int samples = 4096;
  int width = 256;
  while (width < samples && 4 * (x.count * channels + 16) > width) width *= 2;
  const int columns = longest_tile(x, channels, 16, width);
  return columns > 0 ? std::optional(Tiling{{width, samples / width}, {columns, samples / width}})
                     : std::nullopt;
}

// `place(output, tap)` says where a weight goes in a table of `outputs` by `count`.
template <typename Weight = std::int16_t, typename Place>
DeviceTaps send(runtime::Device& device, const Taps& taps, int outputs, int count, Place place) {
  std::vector<int> first = taps.first;
  first.resize(outputs, first.back());
  std::vector<Weight> weights(static_cast<std::size_t>(outputs) * count);
  for (int output = 0; output < outputs; ++output) {
    for (int tap = 0; tap < count; ++tap)
      weights[place(output, tap)] = static_cast<Weight>(taps.weight(output, tap));
  }
  return {runtime::copy_to_device(device, std::as_bytes(std::span(first))),
          runtime::copy_to_device(device, std::as_bytes(std::span(weights))), count};
}

DeviceTaps send_in_pairs(runtime::Device& device, const Taps& taps) {
  const int count = round_up(taps.count, 2);
  return send(device, taps, taps.outputs(), count, [&](int output, int tap) { return output * count + tap; });
}

DeviceTaps send_by_tap(runtime::Device& device, const Taps& taps) {
  return send(device, taps, taps.outputs(), taps.count,
              [&](int output, int tap) { return tap * taps.outputs() + output; });
}

// As weigh_columns() in strips_across_first.cl reads them.
DeviceTaps send_in_blocks(runtime::Device& device, const Taps& taps) {
  const int count = round_up(taps.count, 8);
  return send(device, taps, round_up(taps.outputs(), widest_span), count, [&](int output, int tap) {
    return (output / 16 * 2 + output % 8 / 4) * 8 * count + tap / 8 * 64 + output % 4 * 16 +
           output % 16 / 8 * 8 + tap % 8;
  });
}

// As weigh_columns() in strips_down_first.cl reads them: each output starts at a pair of inputs.
DeviceTaps send_for_bands(runtime::Device& device, const Taps& taps) {
  const bool any_odd = std::ranges::any_of(taps.first, [](int first) { return first % 2 != 0; });
  Taps paired{round_up(taps.count + (any_odd ? 1 : 0), 2), {}, {}};
  for (int output = 0; output < taps.outputs(); ++output) {
    const int lead = taps.first[output] % 2;
    paired.first.push_back(taps.first[output] / 2);
    for (int tap = -lead; tap < paired.count - lead; ++tap)
      paired.weights.push_back(tap < 0 ? 0 : taps.weight(output, tap));
  }
  return send(device, paired, round_up(taps.outputs(), widest_span), paired.count, [&](int output, int tap) {
    return output / 16 * 16 * paired.count + tap / 2 * 32 + output % 16 * 2 + tap % 2;
  });
}

std::string key_of(const Axis& axis) {
  return fmt::format("{} {} {} {} {} {}", axis.from, axis.to, axis.from_offset, axis.to_offset, axis.fields,
                     axis.ratio);
}

}  // namespace

std::shared_ptr<const DeviceTaps> float_taps_for(runtime::Device& device, Filter filter, const Axis& axis) {
  return device.remember<DeviceTaps>(
      fmt::format("float taps {} {}", static_cast<int>(filter), key_of(axis)), [&] {
        const Taps taps = make_taps(filter, axis, Precision::floating);
        const int outputs = round_up(axis.to, widest_span);
        return send<float>(device, taps, outputs, taps.count,
                           [&](int output, int tap) { return tap * outputs + output; });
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
    const auto tiling =
        device.schedule() == Schedule::gpu ? choose_tiling(across, down, channels, order) : std::nullopt;
    const auto send_across = tiling ? send_by_tap : order ? send_in_blocks : send_for_bands;
    return Plan{order, tiling, send_across(device, across), send_in_pairs(device, down)};
  });
}

}  // namespace pixkiln::resample
