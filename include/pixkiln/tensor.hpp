// Dense arrays for other libraries, such as PyTorch: of one image, or of a batch of files.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <variant>

#include "pixkiln/image.hpp"
#include "pixkiln/resize.hpp"

namespace pixkiln::runtime {
class Card;
struct Buffer;
}  // namespace pixkiln::runtime

#pragma GCC visibility push(default)
namespace pixkiln {

/// `boolean` is a byte of 0 or 1, and `f16` is IEEE's half.
enum class Element { boolean, u8, i8, u16, i16, i32, f32, f64, f16 };

/// An array without gaps, whose last index runs fastest. It is complete when it is handed out, and its memory
/// is the holder's to read and write. Copies share that memory.
class Tensor {
 public:
  /// In host memory, with undefined content.
  Tensor(std::vector<std::int64_t> shape, Element type);
  /// For the library's own use.
  Tensor(std::vector<std::int64_t> shape, Element type, std::shared_ptr<runtime::Card> card);

  [[nodiscard]] const std::vector<std::int64_t>& shape() const { return shape_; }
  [[nodiscard]] Element type() const { return type_; }
  [[nodiscard]] std::size_t bytes() const;
  /// CUDA's number of the card that holds it, or nothing for host memory.
  [[nodiscard]] std::optional<int> cuda_device() const;
  /// On a card, it is an address in CUDA's primary context, which the runtime API uses. Work that is queued
  /// there may go on using it after the tensor is gone.
  [[nodiscard]] void* data() const { return data_; }
  /// Itself, or a copy.
  [[nodiscard]] Tensor on_host() const;

  /// For the library's own use.
  [[nodiscard]] const runtime::Buffer& buffer() const;

 private:
  std::vector<std::int64_t> shape_;
  Element type_;
  std::shared_ptr<runtime::Card> card_;
  std::shared_ptr<void> memory_;
  void* data_ = nullptr;
};

struct CudaSharing {
  /// Where the context's tensors go. Nothing for host memory.
  std::optional<int> device{};
  /// Why they do not stay on its card, if that is NVIDIA's. Else empty.
  std::string obstacle{};
};

/// The first call for an NVIDIA card loads CUDA's driver, and tries whether both sides see each other's
/// writes.
CudaSharing cuda_sharing(const Context& context = Context::standard());

struct TensorOptions {
  /// Channels, height and width. Otherwise it is height and width, and then channels if there are several.
  bool channels_first = false;
};

/// A copy, which stays on the card if cuda_sharing() allows. Ink is true.
Tensor to_tensor(const Image& image, const TensorOptions& options = {});

/// Pixels in CUDA's primary context. Bits cannot be given so.
struct CudaView {
  PixelView pixels;
  /// From each channel to the next, in bytes, if they lie in planes. 0 if they are interleaved.
  std::size_t plane_stride = 0;
};

/// A copy, made on the card once all that is queued there has ended. The pixels must be on the card that
/// cuda_sharing() names, and are free again on return.
Image upload_from_cuda(const CudaView& view, const Context& context = Context::standard());

/// How a picture gets the size of a batch.
enum class BatchFit {
  /// It keeps its shape and covers that size, and its centre is kept.
  crop,
  stretch,
  /// It keeps its shape and lies in the centre of a ground.
  pad,
};

struct BatchOptions {
  int width = 224;
  int height = 224;
  BatchFit fit = BatchFit::crop;
  Filter filter = Filter::bilinear;
  /// 3 for RGB, or 1 for Rec. 601 grey.
  int channels = 3;
  /// Each is one number or one for each channel. A sample of 0 to 1 becomes `(sample - mean) / std`.
  std::vector<double> mean{0};
  std::vector<double> std{1};
  /// The ground of `pad`, from 0 to 1.
  double background = 0;
  /// f32 or f16.
  Element type = Element::f32;
  /// Lets large JPEGs be decoded at a smaller size, which changes the result a little: see ReadOptions.
  bool shrink = false;
  /// Told of what a file shows beyond its first page, in order, before the call returns.
  std::function<void(const std::string&)> notice{};
};

/// A file, or its content.
using BatchInput = std::variant<std::filesystem::path, std::span<const std::uint8_t>>;

/// The first page of each input, upright and over white, as one tensor of images, channels, height and width.
/// It is made on all cores, lies where to_tensor() would put it, and is the same on every device.
/// Throws FileError, which names the first input that is bad.
Tensor load_batch(const std::vector<BatchInput>& inputs, const BatchOptions& options = {},
                  const Context& context = Context::standard());

}  // namespace pixkiln
#pragma GCC visibility pop
