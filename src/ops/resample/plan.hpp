// A scaler's tables on the device and the division of its work, made once for a whole clip.
#pragma once

#include <optional>

#include "graph/schedule.hpp"
#include "ops/resample/taps.hpp"

namespace pixkiln::resample {

/// Where one axis's tables start in their buffer, in bytes. They share one, since each buffer adds a
/// microsecond to a launch on NVIDIA's driver.
struct TapPlaces {
  int first = 0;
  int weights = 0;
  /// With the zeros that the schedule needs after them.
  int count = 0;

  void append_to(runtime::Arguments& arguments) const { arguments.add(std::array{first, weights, count, 0}); }
};

struct DeviceTaps {
  runtime::BufferPtr tables;
  TapPlaces places;

  void append_to(runtime::Arguments& arguments) const { arguments.add(tables, places); }
};

struct Tiling {
  /// What local memory holds between the passes.
  graph::Int2 capacity;
  /// The part of the result that a group makes.
  graph::Int2 tile;
  /// Rows that a work-item makes together, if the vertical pass is first.
  int band = 1;
};

struct Plan {
  bool horizontal_first = false;
  /// None for the CPU schedule, which a GPU takes too if one output's taps overflow its local memory, or the
  /// tiles its grid.
  std::optional<Tiling> tiling;
  runtime::BufferPtr tables;
  TapPlaces x;
  TapPlaces y;

  /// Fills a kernel's PLAN_PARAMETERS.
  void append_to(runtime::Arguments& arguments) const { arguments.add(tables, x, y); }
};

std::shared_ptr<const Plan> plan_for(runtime::Device& device, Filter filter, const Axis& x, const Axis& y,
                                     int channels);

/// Tap by tap, with the outputs padded to whole spans.
std::shared_ptr<const DeviceTaps> float_taps_for(runtime::Device& device, Filter filter, const Axis& axis);

}  // namespace pixkiln::resample
