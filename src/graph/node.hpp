// The graph behind Image, and how an operation adds to it.
#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "graph/backlog.hpp"
#include "graph/work.hpp"

namespace pixkiln::graph {

using NodePtr = std::shared_ptr<Node>;

/// How a node is made. It never changes, so a launch can use it without the graph's lock.
struct Recipe {
  Recipe(Work its_work, std::vector<NodePtr> its_inputs);
  Recipe(const Recipe&) = delete;
  Recipe& operator=(const Recipe&) = delete;
  ~Recipe();

  /// The inputs of a step that it reads pixel by pixel, and those that it reads as tables.
  [[nodiscard]] std::span<const NodePtr> operands() const;
  [[nodiscard]] std::span<const NodePtr> tables() const;

  Work work;
  std::vector<NodePtr> inputs;
};

/// `recipe` and `results` change once, under the device's graph mutex, when the node has been launched.
struct Node {
  Node(runtime::DevicePtr its_device, const Shape& its_shape)
      : device(std::move(its_device)), shape(its_shape) {}

  [[nodiscard]] const Surface& result() const { return results.front(); }

  runtime::DevicePtr device;
  Shape shape;
  /// A planar node is read by producers and tasks only.
  Packing packing = Packing::interleaved;
  std::string_view operation;
  /// Its result will have these properties of a Surface.
  bool tight = false;
  bool shares_words = false;
  Backlog backlog;

  /// Letting go of it frees all the results that nothing else needs.
  std::shared_ptr<const Recipe> recipe;
  /// One, or those of Tasks.
  std::vector<Surface> results;
  /// From then on `results` may be read without the lock.
  std::atomic<bool> launched = false;
  /// While a thread launches it: the process_generation() of that thread. Otherwise 0.
  std::atomic<int> launching = 0;
  /// How often it is an input.
  std::atomic<int> consumers = 0;
};

/// An image that is there already.
Image from_surface(runtime::DevicePtr device, Surface surface, Metadata metadata = {});

/// The image that `work` makes of `inputs`, with the first one's metadata. Nothing is launched, unless an
/// input has a long Backlog. Throws ArgumentError if they are on different contexts or, for a step, of
/// different sizes.
Image make_image(std::string_view operation, const Shape& shape, Work work, const std::vector<Image>& inputs,
                 Packing packing = Packing::interleaved);
/// The same where there may be no inputs.
Image make_image(const runtime::DevicePtr& device, std::string_view operation, const Shape& shape, Work work,
                 const std::vector<Image>& inputs = {}, Packing packing = Packing::interleaved);

/// The images that one task makes together. It runs once, when the first of them is needed.
std::vector<Image> make_images(std::string_view operation, const std::vector<Shape>& shapes, Tasks tasks,
                               const std::vector<Image>& inputs);

/// Another look at the image's own buffer.
Image make_view(std::string_view operation, const Shape& shape, const Image& image,
                const std::function<Surface(const Surface&)>& view);

/// For an operation that must see some results on the host before it can go on. `make` is called only when
/// the image is needed, with the inputs evaluated, and may wait for the device as it likes.
Image make_later(std::string_view operation, const Shape& shape, const std::vector<Image>& inputs,
                 std::function<Image(const std::vector<Image>& inputs)> make);

/// Starts all the work that the image waits for.
Surface evaluate(const Image& image);

/// Runs a task whose result is a value on the host, such as a sum. That cannot wait until it is needed.
template <typename Measure>
auto measure(const std::vector<Image>& images, const Measure& task) {
  std::vector<Surface> inputs(images.size());
  std::ranges::transform(images, inputs.begin(), evaluate);
  runtime::Device& device = *images.at(0).node()->device;
  std::optional<decltype(task(device, std::span<const Surface>(inputs)))> result;
  runtime::in_fitting_groups([&] { result.emplace(task(device, std::span<const Surface>(inputs))); });
  return std::move(*result);
}

/// Throws ArgumentError if an image is on another context.
void require_device(std::string_view operation, const runtime::Device& device,
                    const std::vector<Image>& images);

/// Throws DeviceError for f64 on a device without it.
void require_support(std::string_view operation, const runtime::Device& device, Sample type);

/// A step whose channels are some of those of the images, which have one type.
Image pick_channels(std::string_view operation, const std::vector<Image>& images, std::vector<Pick> picks,
                    Packing packing = Packing::interleaved);
/// The same pixels in aligned, padded rows of their own.
Image copy_of(const Image& image, Packing packing = Packing::interleaved);
/// A step that replaces each sample by that column of `table`.
Image look_up(const Image& image, const Image& table);

/// For a kernel that reads past a row's end without a loader: the image, or a copy of a tight one.
Image with_slack(const Image& image);
/// The image, or a copy if it is bits whose rows do not have their words to themselves.
Image in_whole_words(const Image& image);

inline runtime::Device& device_of(const Image& image) {
  return *image.node()->device;
}

}  // namespace pixkiln::graph
