#include "graph/elementwise.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/elementwise.cl.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::graph {

Scalar scalar_of(Sample type, double value) {
  if (type == Sample::f64) return {"double", value};
  if (type == Sample::f32) return {"float", static_cast<float>(value)};
  return {"int", static_cast<std::int32_t>(static_cast<std::int64_t>(value))};
}

Image apply(std::string_view operation, const Formula& formula, const std::vector<Operand>& operands) {
  Step step{.text = kernels::elementwise, .functions = formula.functions, .mixes_channels = false};
  step.from_caller = formula.from_caller;
  step.cost = formula.costly ? table_cost : (is_float(formula.work) ? 2 : 1);
  std::vector<Image> images;
  std::string image_parameters;
  std::string scalar_parameters;
  std::string samples;
  char letter = 'a';
  for (const Operand& operand : operands) {
    if (const auto* image = std::get_if<Image>(&operand.value)) {
      image_parameters += fmt::format(", const VEC(IN{})* {}_in", images.size(), letter);
      samples += fmt::format("const VEC(WORK) {0} = CONVERT(WORK, {0}_in[channel % IN{1}_CHANNELS]); ",
                             letter, images.size());
      images.push_back(*image);
    } else {
      const Scalar& scalar =
          step.scalars.emplace_back(scalar_of(formula.work, std::get<double>(operand.value)));
      scalar_parameters += fmt::format(", {} {}_in", scalar.type, letter);
      samples += fmt::format("const VEC(WORK) {0} = SPLAT(WORK, {0}_in); ", letter);
    }
    ++letter;
  }
  Shape shape = with_samples(images.at(0).shape(), 1, formula.result);
  for (const Image& image : images) {
    if (image.channels() > 1 && shape.channels > 1 && image.channels() != shape.channels) {
      throw ArgumentError(fmt::format("{}: the channels differ: {} and {}", operation,
                                      to_string(with_samples(shape, shape.channels, images[0].type())),
                                      to_string(image.shape())));
    }
    shape.channels = std::max(shape.channels, image.channels());
  }
  require_support(operation, device_of(images[0]), formula.work);
  step.macros = {{"PARAMETERS", image_parameters + scalar_parameters},
                 {"OPERANDS", std::move(samples)},
                 {"VALUE", "(" + formula.value + ")"},
                 {"WORK", std::string(cl_type(formula.work))},
                 {"WORK_IS_FLOAT", is_float(formula.work) ? "1" : "0"},
                 {"VALUE_FITS", formula.fits ? "1" : "0"},
                 {"ROUND_AWAY", formula.round_away ? "1" : "0"}};
  return make_image(operation, shape, std::move(step), images);
}

}  // namespace pixkiln::graph
