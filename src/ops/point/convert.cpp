#include <fmt/core.h>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/point/convert.cl.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

const auto& declaration() {
  static const auto declared =
      graph::Declaration<ConvertOptions>("convert",
                                         "value * scale + offset, rounded and saturated to a type.", convert)
          .choice("to", &ConvertOptions::to, "The new type", {"u8", "i8", "u16", "i16", "i32", "f32", "f64"},
                  Sample::u8)
          .number("scale", &ConvertOptions::scale, "Factor")
          .number("offset", &ConvertOptions::offset, "Added after scaling")
          .choice("rounding", &ConvertOptions::rounding, "Where halves go", {"even", "away"});
  return declared;
}

}  // namespace

Operation convert_operation() {
  return declaration().operation();
}

Image convert(const Image& image, const ConvertOptions& options) {
  declaration().check(options);
  const bool scaled = options.scale != 1 || options.offset != 0;
  if (!scaled && options.to == image.type()) return image;

  const auto needs_doubles = [&](Sample type) {
    return type == Sample::f64 || (scaled && type == Sample::i32);
  };
  const bool doubles = needs_doubles(image.type()) || needs_doubles(options.to);
  if (const DeviceInfo& device = graph::device_of(image).choice().device; doubles && !device.doubles) {
    throw DeviceError(fmt::format("convert: {} to {} is computed in f64, which {} lacks; go through f32",
                                  name(image.type()), name(options.to), device.name));
  }
  graph::Step step{kernels::convert,
                   {{"WORK", doubles ? "double" : "float"},
                    {"SCALED", scaled ? "1" : "0"},
                    {"ROUND_AWAY", options.rounding == Rounding::away ? "1" : "0"}}};
  if (scaled) {
    for (const double value : {options.scale, options.offset}) {
      step.scalars.push_back(doubles ? graph::Scalar("double", value)
                                     : graph::Scalar("float", static_cast<float>(value)));
    }
  }
  return graph::make_image("convert", with_samples(image.shape(), image.channels(), options.to),
                           std::move(step), {image});
}

}  // namespace pixkiln
