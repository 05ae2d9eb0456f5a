// Writes the OpenCL functions that move a span between a surface and one vector for each channel.
#pragma once

#include <string>

#include "graph/schedule.hpp"

namespace pixkiln::graph {

/// All that the code of a load or store depends on.
struct Access {
  Access(const Surface& surface, Spans its_spans);
  Access(const Shape& shape, Spans its_spans)
      : type(shape.type), channels(shape.channels), spans(its_spans) {}

  Sample type;
  int channels;
  Spans spans;
  bool planar = false;
  /// Matters to the GPU schedule only.
  bool aligned = false;
  bool tight = false;

  /// For a kernel that loads at any `x`.
  [[nodiscard]] Access anywhere() const;

  [[nodiscard]] std::string key() const;
};

/// `void NAME(global const uchar* row, int x, int width, VEC(T) out[channels])`, for interleaved pixels. If
/// the access is aligned, `x` is a multiple of LANES.
std::string loader_source(std::string_view name, const Access& access);
void add_loader(runtime::Program& program, std::string_view name, const Access& access);
/// For an image that may be tight. A precompiled kernel takes every image to be so.
void add_loader(runtime::Program& program, std::string_view name, const Surface& image, Spans spans);

/// Statements that store `values` at `x` and `y` of `target`, whose rows are aligned and padded.
std::string store_source(std::string_view values, const Access& access);

}  // namespace pixkiln::graph
