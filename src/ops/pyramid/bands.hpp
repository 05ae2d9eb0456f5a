// The blender's kernels. No level of the canvas is ever accumulated: each is gathered from all layers.
#pragma once

#include "graph/sink.hpp"
#include "ops/pyramid/layer_table.hpp"

namespace pixkiln::pyramid {

struct Bands {
  std::shared_ptr<const LayerTable> table;
  Sample pixel = Sample::u8;
  Sample weight = Sample::f32;
  int count = 0;
};

/// Fills the layers' coarser levels.
void reduce_layers(runtime::Device& device, const Bands& bands);

/// The most that a gathering kernel takes, beside its sink.
inline constexpr std::size_t gathering_argument_bytes = 576;

/// For the sink of gather_band().
graph::Spans layer_spans(const runtime::Device& device);

/// One level of the result, given the next coarser one as planes. The coarsest does not read `coarser`.
void gather_band(runtime::Device& device, const Bands& bands, int band, const graph::Surface& coarser,
                 const graph::Sink& sink);

/// The sink has the widest spans.
void gather_mask(runtime::Device& device, const Bands& bands, const graph::Sink& sink);

}  // namespace pixkiln::pyramid
