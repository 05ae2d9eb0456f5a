#pragma once

#include "graph/fusion.hpp"

namespace pixkiln::graph {

/// The hook through which a kernel stores. The kernel ends its parameters with SINK_PARAMETERS, and calls
///   emit(SINK_ARGUMENTS, x, y, values)
/// for each span, with `x` a multiple of LANES and one vector for each channel. The fused steps run there.
class Sink {
 public:
  /// Stores the values as they are.
  Sink(Surface target, Spans spans);
  /// The group's loads must have been evaluated, and it must outlive the sink.
  Sink(Surface target, Spans spans, const FusedGroup& group)
      : target_(std::move(target)), spans_(spans), group_(group) {}

  [[nodiscard]] const Shape& shape() const { return target_.shape; }
  [[nodiscard]] Spans spans() const { return spans_; }

  /// A program with the prelude and emit(). It must not outlive this sink.
  [[nodiscard]] runtime::Program start_program(const runtime::Device& device, std::string_view kernel) const;
  /// The same without the native back end's way round fusion, for the graph's own kernels.
  [[nodiscard]] runtime::Program start_fused_program(const runtime::Device& device,
                                                     std::string_view kernel) const;
  void append_to(runtime::Arguments& arguments) const;

 private:
  /// Of what the kernel hands to emit().
  [[nodiscard]] const Shape& emitted() const;
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string source() const;
  [[nodiscard]] std::string label() const;
  [[nodiscard]] std::string value_name(const Node* node) const;

  Surface target_;
  Spans spans_;
  const FusedGroup& group_;
};

}  // namespace pixkiln::graph
