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
      : type(type_name),
        size(std::is_same_v<T, runtime::BufferPtr> ? sizeof(std::uint64_t) : sizeof(T)),
        value(its_value) {}

  std::string_view type;
  std::size_t size;
  runtime::Arguments value;
};

/// Steps that cost this much together are slower than looking their result up.
inline constexpr int table_cost = 4;

/// A pointwise operation: OpenCL text that defines
///   INLINE void STEP(VEC(OUT)* out, const VEC(IN0)* first, ..., scalars...)
/// with one vector for each channel. It may use OUT, IN0, IN1 and so on, each with _CHANNELS, _IS_FLOAT,
/// _MIN and _MAX after it, and its own macros.
struct Step {
  std::string_view text;
  std::vector<std::pair<std::string_view, std::string>> macros{};
  std::vector<Scalar> scalars{};
  /// Text that comes before `text`, and is not embedded.
  std::string functions{};
  /// A channel of the result may depend on other channels than its own.
  bool mixes_channels = true;
  /// Of its arithmetic, on the scale of `table_cost`.
  int cost = 0;
};

/// A kernel that stores through a Sink, so that the steps after it join it.
struct Producer {
  Spans spans;
  std::function<void(runtime::Device&, std::span<const Surface> inputs, const Sink&)> launch;
  /// The most that its own arguments take.
  std::size_t argument_bytes = 256;
};

/// Anything else: a view, or a reduction.
using Task = std::function<Surface(runtime::Device&, std::span<const Surface> inputs)>;

using Work = std::variant<std::monostate, Step, Producer, Task>;
using NodePtr = std::shared_ptr<Node>;

/// `work`, `inputs` and `result` are guarded by the device's graph mutex.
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
  std::string_view operation;
  /// It may be a tight surface, or a view of one.
  bool borrowed = false;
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

/// Throws DeviceError for f64 on a device without it.
void require_support(std::string_view operation, const runtime::Device& device, Sample type);

/// For a kernel that reads past a row's end without a loader: the image, or a copy of a tight one.
Image with_slack(const Image& image);
/// The image, evaluated, or a copy if it is bits whose rows do not have their words to themselves.
Image in_whole_words(const Image& image);

/// Starts all the work that the image waits for.
Surface evaluate(const Image& image);

inline runtime::Device& device_of(const Image& image) {
  return *image.node()->device;
}

}  // namespace pixkiln::graph
