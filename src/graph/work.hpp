// The kinds of work that an operation can add to the graph.
#pragma once

#include <span>
#include <variant>

#include "graph/schedule.hpp"
#include "pixkiln/image.hpp"

namespace pixkiln::graph {

class Sink;

/// A value that reaches a step as a kernel argument, so that a new one compiles nothing.
struct Scalar {
  template <typename T>
  Scalar(std::string_view type_name, const T& its_value)
      : type(type_name), size(sizeof(T)), value(its_value) {}

  std::string_view type;
  std::size_t size;
  runtime::Arguments value;
};

/// Steps that cost this much together are slower than looking their result up.
inline constexpr int table_cost = 4;

/// One channel of one input.
struct Pick {
  int input = 0;
  int channel = 0;
};

/// A pointwise operation: OpenCL text that defines
///   INLINE void STEP(VEC(OUT)* out, const VEC(IN0)* first, ..., tables..., PLACE, scalars...)
/// with one vector for each channel. It may use OUT, IN0, IN1 and so on, each with _CHANNELS, _IS_FLOAT,
/// _MIN and _MAX after it, and its own macros. A step without inputs is a source, which makes its pixels from
/// their place.
struct Step {
  std::string_view text;
  std::vector<std::pair<std::string_view, std::string>> macros{};
  std::vector<Scalar> scalars{};
  /// Text that comes before `text`, and is not embedded.
  std::string functions{};
  /// False if each channel of the result is made from the same channel of each input, or from its only one.
  /// The native back end then needs the step for one channel only, and runs that for each.
  bool mixes_channels = true;
  /// Of its arithmetic, on the scale of `table_cost`.
  int cost = 0;
  /// So many of the last inputs are tables, of any size. Each is an INPUT() that the step reads where it
  /// likes.
  std::size_t tables = 0;
  /// It takes PLACE, which declares `x` and `y` of the span's first pixel, and the number of `first_channel`.
  /// Only a source may use `x` and `y`.
  bool knows_place = false;
  /// False if it uses `first_channel`.
  bool treats_channels_alike = true;
  /// It holds the caller's own code, which only a driver can compile.
  bool from_caller = false;
  /// Set by pick_channels(). Such a step computes nothing.
  std::vector<Pick> picks{};
};

/// A kernel that stores through a Sink, so that the steps after it join it.
struct Producer {
  Spans spans;
  std::function<void(runtime::Device&, std::span<const Surface> inputs, const Sink&)> launch;
  /// The most that its own arguments take.
  std::size_t argument_bytes = 256;
};

/// Any other launches. A task may be run again, by explain() or in smaller groups, so it allocates all that
/// it writes. It reads results on the host only through runtime::fetch().
using Task = std::function<Surface(runtime::Device&, std::span<const Surface> inputs)>;

/// A task with several results.
using Tasks = std::function<std::vector<Surface>(runtime::Device&, std::span<const Surface> inputs)>;

/// One of the results of the Tasks that is its input.
struct OneResult {
  std::size_t index = 0;
};

using Work = std::variant<Step, Producer, Task, Tasks, OneResult>;

}  // namespace pixkiln::graph
