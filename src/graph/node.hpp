// The graph behind Image, and the three ways in which an operation adds to it.
#pragma once

#include <atomic>
#include <optional>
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

/// A pointwise operation: OpenCL text that defines
///   INLINE void STEP(VEC(OUT)* out, const VEC(IN0)* first, ..., scalars...)
/// with one vector for each channel. It may use OUT, IN0, IN1 and so on, each with _CHANNELS, _IS_FLOAT,
/// _MIN and _MAX after it, and its own macros.
struct Step {
  std::string_view text;
  std::vector<std::pair<std::string_view, std::string>> macros{};
  std::vector<Scalar> scalars{};
};

/// A kernel that stores through a Sink, so that the steps after it join it.
struct Producer {
  Spans spans;
  std::function<void(runtime::Device&, std::span<const Surface> inputs, const Sink&)> launch;
};

/// Anything else: a view, or a reduction.
using Task = std::function<Surface(runtime::Device&, std::span<const Surface> inputs)>;

using Work = std::variant<std::monostate, Step, Producer, Task>;
using NodePtr = std::shared_ptr<Node>;

/// All but `device`, `shape`, `packing` and `consumers` is guarded by the device's graph mutex.
struct Node {
  Node(runtime::DevicePtr its_device, const Shape& its_shape)
      : device(std::move(its_device)), shape(its_shape) {}
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  /// Lets go of the recipe, and so of all the results that nothing else needs.
  void forget_inputs();

  runtime::DevicePtr device;
  Shape shape;
  /// A planar node is read by producers and tasks only.
  Packing packing = Packing::interleaved;
  Work work;
  std::vector<NodePtr> inputs;
  std::optional<Surface> result;
  /// How often it is an input.
  std::atomic<int> consumers = 0;
};

/// An image that is there already.
Image from_surface(runtime::DevicePtr device, Surface surface, Metadata metadata = {});

/// The image that `work` makes of `inputs`, with the first one's metadata. Throws ArgumentError if they
/// are on different contexts or, for a step, of different sizes.
Image make_image(std::string_view operation, const Shape& shape, Work work, const std::vector<Image>& inputs,
                 Packing packing = Packing::interleaved);

/// Throws ArgumentError if an image is on another context.
void require_device(std::string_view operation, const runtime::Device& device,
                    const std::vector<Image>& images);

/// The same pixels in aligned, padded rows of their own.
Image copy_of(const Image& image, Packing packing = Packing::interleaved);

/// Starts all the work that the image waits for.
Surface evaluate(const Image& image);

inline runtime::Device& device_of(const Image& image) {
  return *image.node()->device;
}

}  // namespace pixkiln::graph
