#include "ops/canvas/borders.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "base/layout.hpp"
#include "ops/canvas/place_image.cl.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::canvas {
namespace {

// Every size of pixel divides this, and so does a span.
constexpr int pattern_bytes = 96;

template <typename T>
void append_sample(std::string& bytes, double value) {
  const auto sample = static_cast<T>(value);
  bytes.append(reinterpret_cast<const char*>(&sample), sizeof sample);
}

// A row of the constant, which serves for all rows.
graph::Surface pattern_of(runtime::Device& device, const Shape& shape, const Outside& outside) {
  // In the order of Sample.
  constexpr std::array appenders{append_sample<std::uint8_t>, append_sample<std::uint8_t>,
                                 append_sample<std::int8_t>,  append_sample<std::uint16_t>,
                                 append_sample<std::int16_t>, append_sample<std::int32_t>,
                                 append_sample<float>,        append_sample<double>};
  std::string bytes;
  for (int sample = 0; bytes.size() < pattern_bytes; ++sample)
    appenders.at(static_cast<std::size_t>(shape.type))(bytes, outside.value.at(sample % shape.channels));
  const auto buffer = device.remember<runtime::BufferPtr>(
      "border " + bytes, [&] { return runtime::copy_to_device(device, std::as_bytes(std::span(bytes))); });
  return {*buffer, {pattern_bytes, 1}};
}

void place(runtime::Device& device, const graph::Surface& image, Point corner, Border border,
           const graph::Surface& ground, int period, const graph::Surface& target) {
  const Shape& shape = target.shape;
  const auto pixel = static_cast<int>(pixel_bytes(shape));
  const Shape bytes{shape.width * pixel, shape.height};
  const graph::Spans spans = graph::spans_for(device, widest_span);
  device.launch(
      graph::start_program(device, "place_image", spans).add(kernels::place_image),
      graph::span_grid(device, spans, bytes),
      runtime::Arguments(image, graph::size_of(image.shape), pixel, graph::Int2{corner.x * pixel, corner.y},
                         static_cast<int>(border), ground, period, graph::size_of(bytes), target));
}

Shape grown(const Shape& shape, Margins margins) {
  return with_size(shape, margins.left + shape.width + margins.right,
                   margins.top + shape.height + margins.bottom);
}

}  // namespace

Outside outside_of(const graph::Signature& operation, const Shape& shape, Border border,
                   const std::vector<double>& value) {
  Outside outside{border};
  if (value.empty()) return outside;
  const auto refuse = [&](std::string_view wanted) {
    throw ArgumentError(fmt::format("{}: {} is {}, and for an image of {} must be {}", operation.name,
                                    operation.spell_name(*operation.find("value")), list_text(value),
                                    to_string(shape), wanted));
  };
  if (value.size() != 1 && std::ssize(value) != shape.channels) refuse("one number, or one for each channel");
  const SampleType& type = facts_of(shape.type);
  for (int c = 0; c < shape.channels; ++c) {
    const double sample = value[c % value.size()];
    if (!is_float(shape.type) &&
        (sample < type.lowest || sample > type.highest || sample != std::round(sample)))
      refuse(fmt::format("whole, from {} to {}", type.lowest, type.highest));
    if (shape.type == Sample::f32 && std::abs(sample) > std::numeric_limits<float>::max())
      refuse("within the range of f32");
    outside.value.at(c) = sample;
  }
  return outside;
}

void pad_into(runtime::Device& device, const graph::Surface& image, Point corner, const Outside& outside,
              const graph::Surface& target) {
  const graph::Surface ground =
      outside.border == Border::constant ? pattern_of(device, image.shape, outside) : image;
  place(device, image, corner, outside.border, ground, pattern_bytes, target);
}

graph::Surface padded(runtime::Device& device, const graph::Surface& image, Margins margins,
                      const Outside& outside) {
  graph::Surface target = graph::allocate(device, grown(image.shape, margins));
  pad_into(device, image, {margins.left, margins.top}, outside, target);
  return target;
}

Image padded(const Image& image, Margins margins, const Outside& outside) {
  const graph::Task task = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    return padded(device, inputs[0], margins, outside);
  };
  return graph::make_image("pad", grown(image.shape(), margins), task, {image});
}

Image pasted(const Image& ground, const Image& patch, Point corner) {
  const graph::Task task = [corner](runtime::Device& device, std::span<const graph::Surface> inputs) {
    graph::Surface target = graph::allocate(device, inputs[0].shape);
    place(device, inputs[1], corner, Border::constant, inputs[0], std::numeric_limits<int>::max(), target);
    return target;
  };
  return graph::make_image("paste", ground.shape(), task, {graph::with_slack(ground), patch});
}

Image with_border(const Image& image, Margins margins, const Outside& outside,
                  const std::function<Image(const Image&)>& filter) {
  if (outside.border == Border::mirror) return filter(image);
  // A view that starts at a whole span is aligned, so what follows needs no further programs.
  margins.left = round_up(margins.left, widest_span);
  return crop(filter(padded(image, margins, outside)),
              {margins.left, margins.top, image.width(), image.height()})
      .with_metadata(image.metadata());
}

}  // namespace pixkiln::canvas
