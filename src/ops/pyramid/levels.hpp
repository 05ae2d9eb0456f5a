// The kernels that pyramids and MultiBandBlender are made of. All read planar surfaces with aligned rows.
#pragma once

#include <optional>

#include "graph/sink.hpp"

namespace pixkiln::pyramid {

using graph::Sink;
using graph::Surface;

/// For a kernel whose planes have this type.
graph::Spans level_spans(const runtime::Device& device, Sample type = Sample::i16);

Shape halved(const Shape& shape);

/// Throws ArgumentError for a count that no image could use.
void check_bands(std::string_view operation, int bands);

/// The macros that weighing.cl needs.
std::vector<std::pair<std::string_view, std::string>> weighing_macros(const runtime::Device& device,
                                                                      Sample weight);

void reduce(runtime::Device& device, const Surface& level, const Sink& sink);
void expand(runtime::Device& device, const Surface& level, const Sink& sink);
/// Into new planes of the same type.
Surface reduce(runtime::Device& device, const Surface& level);

/// One level of a canvas: the weighted sums of the bands, and the sum of their weights.
struct Accumulator {
  Surface sums;
  Surface totals;

  /// Undefined, with room for the last span of a band that starts anywhere.
  static Accumulator make(runtime::Device& device, const Shape& sums, Sample weight);
  [[nodiscard]] Accumulator view(const Rect& area) const { return {sums.view(area), totals.view(area)}; }
};

void clear(runtime::Device& device, const Accumulator& area);

/// Adds `(level - expanded coarser) * weights` to the accumulator, whose `blank` part counts as zero.
void accumulate(runtime::Device& device, const Surface& level, const std::optional<Surface>& coarser,
                const Surface& weights, const Accumulator& into, const Rect& blank);

enum class Uncovered { kept, zeroed };

/// Stores `sums / totals + expanded coarser`.
void collapse(runtime::Device& device, const Accumulator& level, const std::optional<Surface>& coarser,
              Uncovered uncovered, const Sink& sink);
/// Into new planes.
Surface collapse(runtime::Device& device, const Accumulator& level, const std::optional<Surface>& coarser);

}  // namespace pixkiln::pyramid
