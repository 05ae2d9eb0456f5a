#pragma once

#include <memory>

#include "pixkiln/context.hpp"
#include "pixkiln/pixels.hpp"

namespace pixkiln::graph {
struct Node;
}

namespace pixkiln::runtime {
class Receiver;
}

#pragma GCC visibility push(default)
namespace pixkiln {

/// Pixels on a device, or the recipe for them. Operations check their arguments and return at once; the
/// work runs when pixels are needed, so that pointwise steps can share one launch.
/// An image never changes. Copies are cheap and may be used from any thread.
class Image {
 public:
  /// For the library's own use.
  Image(std::shared_ptr<graph::Node> node, Metadata metadata);

  [[nodiscard]] const Shape& shape() const;
  [[nodiscard]] int width() const { return shape().width; }
  [[nodiscard]] int height() const { return shape().height; }
  [[nodiscard]] int channels() const { return shape().channels; }
  [[nodiscard]] Sample type() const { return shape().type; }
  [[nodiscard]] Context context() const;

  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  [[nodiscard]] Image with_metadata(Metadata metadata) const { return {node_, std::move(metadata)}; }

  /// Starts the work, and keeps the result for all later uses. Context::finish() waits for it.
  void evaluate() const;

  /// For the library's own use.
  [[nodiscard]] const std::shared_ptr<graph::Node>& node() const { return node_; }

 private:
  std::shared_ptr<graph::Node> node_;
  Metadata metadata_;
};

/// Copies the pixels, which are free again on return.
Image upload(const PixelView& pixels, const Context& context = Context::standard());
/// Takes the pixels over. A device that shares the host's memory uses them where they are.
Image upload(HostImage pixels, const Context& context = Context::standard());

/// Uses the pixels where they are if the device shares the host's memory, and else copies them. Leave them
/// as they are until all that you make of the image has been downloaded, or evaluated and finished.
Image wrap(const PixelView& pixels, const Context& context = Context::standard());

struct ExplainOptions {
  /// Each launch's whole program after its line.
  bool source = false;
};

/// A line for each launch that evaluating the image would take. Nothing is compiled or computed.
std::string explain(const Image& image, const ExplainOptions& options = {});

/// An image on its way to the host. Making one starts the work and the transfer, and returns at once.
class Download {
 public:
  explicit Download(const Image& image);

  /// Waits for the pixels, which last as long as this object or a copy of it.
  [[nodiscard]] PixelView pixels() const;

 private:
  Shape shape_;
  std::size_t stride_ = 0;
  std::shared_ptr<const runtime::Receiver> receiver_;
};

HostImage download(const Image& image);
/// Into the caller's rows, `stride` bytes apart. Bytes between rows are left alone.
void download(const Image& image, void* pixels, std::size_t stride);

}  // namespace pixkiln
#pragma GCC visibility pop
