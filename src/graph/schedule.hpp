// The host's half of prelude.cl: how a kernel's work is divided on a device.
#pragma once

#include <array>

#include "graph/surface.hpp"

namespace pixkiln::graph {

/// OpenCL's name for the type.
std::string_view cl_type(Sample type);

/// A kernel's `int2`.
using Int2 = std::array<int, 2>;

inline Int2 size_of(const Shape& shape) {
  return {shape.width, shape.height};
}

/// A schedule, and how many pixels of a row its kernel handles at once.
struct Spans {
  Schedule schedule = Schedule::cpu;
  int lanes = 1;
  /// A group holds its registers until its slowest work-item ends, so some kernels want small ones.
  int most_items = 256;
  /// For the native back end, whose kernels should have few variants.
  bool precompiled = false;

  [[nodiscard]] bool on_cpu() const { return schedule == Schedule::cpu; }
};

/// The device's schedule: the widest span for a CPU, `gpu_lanes` for a GPU.
Spans spans_for(const runtime::Device& device, int gpu_lanes);

/// GROUP_SIZE.
std::size_t group_size_for(const runtime::Device& device, Spans spans);

/// A program that has the prelude so far.
runtime::Program start_program(const runtime::Device& device, std::string_view kernel, Spans spans);

/// Adds bytes.cl.
void add_byte_arithmetic(runtime::Program& program, const runtime::Device& device);

/// Work-items for the strips of the CPU schedule.
runtime::Grid strip_grid(const runtime::Device& device, const Shape& shape);

/// The grid on which FOR_EACH_SPAN covers `shape`.
runtime::Grid span_grid(const runtime::Device& device, Spans spans, const Shape& shape);

/// For kernels whose groups have work to set up or sum up, and so should be no more than run at a time.
/// FOR_EACH_OWN_SPAN and FOR_EACH_BATCH cover `shape` on it.
runtime::Grid resident_grid(const runtime::Device& device, Spans spans, const Shape& shape);

}  // namespace pixkiln::graph
