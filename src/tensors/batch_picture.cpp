#include "tensors/batch_picture.hpp"

#include <Imath/half.h>
#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/colour.hpp"
#include "pixkiln/point.hpp"
#include "runtime/transfers.hpp"
#include "tensors/tensor_planes.cl.hpp"

namespace pixkiln::tensors {
namespace {

void check_batch_options(const BatchOptions& options) {
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) throw ArgumentError(fmt::format("load_batch: {}", rule));
  };
  check_size(options.width, options.height);
  require(options.channels == 1 || options.channels == 3, "channels must be 1 or 3");
  require(options.type == Element::f32 || options.type == Element::f16, "the type must be f32 or f16");
  require(options.background >= 0 && options.background <= 1, "background must be from 0 to 1");
  for (const std::vector<double>* numbers : {&options.mean, &options.std}) {
    require(numbers->size() == 1 || std::ssize(*numbers) == options.channels,
            "mean and std are each one number, or one for each channel");
    require(std::ranges::all_of(*numbers, [](double number) { return std::isfinite(number); }),
            "mean and std must be finite");
  }
  require(std::ranges::count(options.std, 0.0) == 0, "std must not be 0");
}

// As u8 or u16, without alpha.
Image opaque_samples(const Image& image, int channels) {
  Image samples = image;
  if (image.type() == Sample::bit) samples = eight_bit(image);
  if (is_float(image.type())) samples = convert(image, {.to = Sample::u16, .scale = UINT16_MAX});
  if (samples.type() != Sample::u8 && samples.type() != Sample::u16)
    throw io::BadFile(fmt::format("its samples are {}, which do not say what white is", name(image.type())));
  samples = over_white(samples);
  return channels < samples.channels() ? colour(samples, {.to = ColourSpace::grey}) : samples;
}

// With torchvision's rounding, here and in covering_size().
Image centre_of(const Image& image, int width, int height) {
  const auto margin = [](int spare) { return static_cast<int>(std::nearbyint(spare / 2.0)); };
  return crop(image, {margin(image.width() - width), margin(image.height() - height), width, height});
}

Point covering_size(const Shape& shape, std::int64_t width, std::int64_t height) {
  const auto side = [](std::int64_t pixels) {
    return static_cast<int>(std::min<std::int64_t>(pixels, INT32_MAX));
  };
  return {side(std::max(width, shape.width * height / shape.height)),
          side(std::max(height, shape.height * width / shape.width))};
}

// Of a long strip, most would be scaled only to be cut off.
Image without_far_ends(const Image& picture, int width, int height) {
  constexpr int widest_filter = 8;
  const auto kept = [](int side, int covering, int wanted) {
    const auto needed = static_cast<int>(
        std::min<std::int64_t>(side, std::int64_t{4} * wanted * side / covering + widest_filter));
    return needed + (side - needed) % 2;
  };
  const Point covering = covering_size(picture.shape(), width, height);
  return centre_of(picture, kept(picture.width(), covering.x, width),
                   kept(picture.height(), covering.y, height));
}

Point inner_size(const Shape& shape, int width, int height) {
  const double scale = std::min(1.0 * width / shape.width, 1.0 * height / shape.height);
  const auto scaled_side = [&](int side) { return std::max(static_cast<int>(std::lround(side * scale)), 1); };
  return {scaled_side(shape.width), scaled_side(shape.height)};
}

}  // namespace

PictureMaker::PictureMaker(const BatchOptions& options, Context context)
    : options_(options), context_(std::move(context)) {
  check_batch_options(options);
}

Shape PictureMaker::plane() const {
  return {options_.width, options_.height, 1, options_.type == Element::f16 ? Sample::u16 : Sample::f32};
}

ReadOptions PictureMaker::read_options(const io::ImageFile& file) const {
  if (!options_.shrink) return {};
  if (options_.fit != BatchFit::pad) return {options_.width, options_.height};
  const Point size = inner_size(file.describe(0).shape, options_.width, options_.height);
  return {size.x, size.y};
}

Image PictureMaker::fitted(const Image& picture) const {
  const auto scale = [&](const Image& image, Point size) {
    return resize(image, {size.x, size.y, options_.filter});
  };
  const int width = options_.width;
  const int height = options_.height;
  if (options_.fit == BatchFit::stretch) return scale(picture, {width, height});
  if (options_.fit == BatchFit::pad) return scale(picture, inner_size(picture.shape(), width, height));
  const Image middle = without_far_ends(picture, width, height);
  return centre_of(scale(middle, covering_size(middle.shape(), width, height)), width, height);
}

// In floats, as torchvision does it.
void PictureMaker::store_normalised(float sample, int channel, std::byte* to) const {
  const auto of = [&](const std::vector<double>& numbers) {
    return static_cast<float>(numbers[channel % numbers.size()]);
  };
  const float value = (sample - of(options_.mean)) / of(options_.std);
  const imath_half_bits_t half = imath_float_to_half(value);
  options_.type == Element::f16 ? std::memcpy(to, &half, sizeof half) : std::memcpy(to, &value, sizeof value);
}

const runtime::BufferPtr& PictureMaker::tables_for(Sample type) const {
  const std::size_t index = sample_bytes(type) - 1;
  std::call_once(tables_made_.at(index), [&] {
    const int values = 1 << 8 * sample_bytes(type);
    const std::size_t entry_bytes = pixel_bytes(plane());
    std::vector<std::byte> tables(entry_bytes * (values + 1) * options_.channels);
    std::byte* entry = tables.data();
    for (int channel = 0; channel < options_.channels; ++channel) {
      for (int value = 0; value <= values; ++value, entry += entry_bytes) {
        const float sample = static_cast<float>(value) / static_cast<float>(values - 1);
        store_normalised(value < values ? sample : static_cast<float>(options_.background), channel, entry);
      }
    }
    tables_.at(index) = runtime::copy_to_device(*context_.runtime(), tables);
  });
  return tables_.at(index);
}

void PictureMaker::make(const Image& decoded, const std::string& name, const runtime::BufferPtr& buffer,
                        std::size_t offset) const {
  const Image picture = io::blaming(name, [&] { return fitted(opaque_samples(decoded, options_.channels)); });
  const graph::Surface source = graph::evaluate(picture);
  const Shape shape = plane();
  const graph::Surface target{buffer, shape, offset, shape.row_bytes(), shape.row_bytes() * shape.height};
  runtime::Device& device = *context_.runtime();
  const graph::Spans spans{device.schedule(), 1};
  runtime::in_fitting_groups([&] {
    device.launch(
        graph::start_program(device, "tensor_planes", spans)
            .define("IN", graph::cl_type(picture.type()))
            .define("OUT", shape.type == Sample::u16 ? "ushort" : "uint")
            .add(kernels::tensor_planes),
        graph::span_grid(device, spans, shape),
        runtime::Arguments(source, graph::size_of(picture.shape()), picture.channels(),
                           tables_for(picture.type()), target, graph::size_of(shape), options_.channels));
  });
}

void PictureMaker::make(const io::ImageFile& file, std::byte* to) const {
  const runtime::BufferPtr planes = context_.runtime()->allocate(bytes());
  make(upload(file.decode(0, read_options(file)), context_), file.name_of(0), planes, 0);
  std::memcpy(to, runtime::Receiver(context_.runtime(), planes, 0, bytes()).host(), bytes());
}

}  // namespace pixkiln::tensors
