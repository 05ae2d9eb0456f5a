#include "pixkiln/tensor.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/point.hpp"
#include "runtime/card.hpp"

namespace pixkiln {
namespace {

static_assert(static_cast<int>(Element::f64) == static_cast<int>(Sample::f64));

// A rectangle is copied by its corner, so its rows must not run past a multiple of the stride.
graph::Surface surface_to_pack(const Image& image) {
  graph::Surface surface = graph::evaluate(image);
  if (surface.offset % surface.stride + image.shape().row_bytes() <= surface.stride) return surface;
  return graph::evaluate(graph::copy_of(image));
}

}  // namespace

Tensor::Tensor(std::vector<std::int64_t> shape, Element type) : Tensor(std::move(shape), type, nullptr) {}

Tensor::Tensor(std::vector<std::int64_t> shape, Element type, std::shared_ptr<runtime::Card> card)
    : shape_(std::move(shape)), type_(type), card_(std::move(card)) {
  constexpr double most_elements = 1e15;
  if (std::ranges::any_of(shape_, [](std::int64_t size) { return size < 1; }) ||
      std::accumulate(shape_.begin(), shape_.end(), 1.0, std::multiplies()) > most_elements)
    throw ArgumentError("a tensor's sizes must be at least 1, and fit in memory");
  if (card_) {
    memory_ = card_->take(bytes());
    data_ = card_->address_of(buffer());
  } else {
    data_ = allocate_shareable(bytes());
    memory_.reset(data_, std::free);
  }
}

std::size_t Tensor::bytes() const {
  const std::size_t each = type_ == Element::f16 ? 2 : sample_bytes(static_cast<Sample>(type_));
  return std::accumulate(shape_.begin(), shape_.end(), each, std::multiplies<std::size_t>());
}

std::optional<int> Tensor::cuda_device() const {
  return card_ ? std::optional(card_->number()) : std::nullopt;
}

const runtime::Buffer& Tensor::buffer() const {
  return *static_cast<const runtime::Buffer*>(memory_.get());
}

Tensor Tensor::on_host() const {
  if (!card_) return *this;
  Tensor copy(shape_, type_);
  card_->copy(copy.data_, data_, bytes());
  return copy;
}

CudaSharing cuda_sharing(const Context& context) {
  const auto [card, obstacle] = runtime::card_of(*context.runtime());
  return {card ? std::optional(card->number()) : std::nullopt, obstacle};
}

Tensor to_tensor(const Image& image, const TensorOptions& options) {
  const Image samples = image.type() == Sample::bit ? convert(image, {.to = Sample::u8}) : image;
  const std::vector<Image> parts = options.channels_first ? split(samples) : std::vector{samples};
  std::vector<std::int64_t> shape{image.height(), image.width()};
  if (options.channels_first || image.channels() > 1)
    shape.insert(options.channels_first ? shape.begin() : shape.end(), image.channels());

  runtime::Device& device = graph::device_of(image);
  const std::shared_ptr<runtime::Card> card = runtime::card_of(device).card;
  const Tensor tensor(std::move(shape), static_cast<Element>(image.type()), card);
  const std::size_t row_bytes = parts[0].shape().row_bytes();
  const std::size_t height = image.height();
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const std::size_t offset = part * row_bytes * height;
    if (card) {
      const graph::Surface surface = surface_to_pack(parts[part]);
      card->pack(*surface.buffer, {surface.offset, surface.stride, row_bytes, height}, tensor.buffer(),
                 offset);
    } else {
      download(parts[part], static_cast<std::byte*>(tensor.data()) + offset, row_bytes);
    }
  }
  if (card) device.finish();
  return tensor;
}

Image upload_from_cuda(const CudaView& view, const Context& context) {
  const Shape& whole = view.pixels.shape;
  check_shape(whole);
  const int planes = view.plane_stride != 0 ? whole.channels : 1;
  const Shape shape = with_samples(whole, whole.channels / planes, whole.type);
  const std::size_t stride = view.pixels.stride;
  check_view({shape, view.pixels.data, stride});
  if (shape.type == Sample::bit || (stride | view.plane_stride) % sample_bytes(shape.type) != 0 ||
      stride > INT_MAX)
    throw ArgumentError(
        "upload_from_cuda: it takes no bits, and strides are multiples of a sample, below 2 GiB");
  const auto [card, obstacle] = runtime::card_of(*context.runtime());
  if (!card)
    throw DeviceError(obstacle.empty() ? context.device().name + " is not one of CUDA's cards" : obstacle);
  graph::require_support("upload_from_cuda", *context.runtime(), shape.type);

  // The gaps between rows come along, which costs less than leaving them out.
  const std::size_t bytes = view.plane_stride * (planes - 1) + extent(shape, stride);
  const runtime::BufferPtr buffer = card->take(bytes);
  card->copy(card->address_of(*buffer), view.pixels.data, bytes);
  std::vector<Image> channels;
  channels.reserve(planes);
  for (int plane = 0; plane < planes; ++plane)
    channels.push_back(
        graph::from_surface(context.runtime(), {buffer, shape, plane * view.plane_stride, stride}));
  return planes == 1 ? channels[0] : merge(channels);
}

}  // namespace pixkiln
