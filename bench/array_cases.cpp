#include "bench/workloads.hpp"

namespace pixkiln::bench {
namespace {

HostImage noise_rows(const Shape& shape) {
  return reference::noise(shape, 1);
}

template <typename Function>
auto on_each_sample(Function function) {
  return [function](const PixelView& pixels) {
    return reference::paint(
        pixels.shape, [&](int x, int y, int c) { return function(reference::sample(pixels, x, y, c)); });
  };
}

// The inputs keep the results below 8, where 3 ulp are less than the tolerance.
ImageCase function_case(std::string name, Image (*function)(const Image&), double (*exact)(double)) {
  const auto pattern = [](const Shape& shape) {
    return on_each_sample([](double value) { return 0.01 + 2 * value; })(noise_rows(shape).view());
  };
  return {.name = std::move(name),
          .about = "",
          .shape = array_shape,
          .pattern = pattern,
          .operation = function,
          .reference = on_each_sample(exact),
          .tolerance = 1.5e-6};
}

ImageCase chain_case() {
  const auto chain = [](const Image& image) {
    return convert(exp(0.45 * log(convert(image, {.to = Sample::f32}) / 255 + 0.01)) * 255 - 3,
                   {.to = Sample::u8});
  };
  return {"chain",
          "exp(0.45 * log(v/255 + 0.01)) * 255 - 3",
          {array_shape.width, array_shape.height},
          noise_rows,
          chain,
          on_each_sample(
              [table = chain_table()](double value) { return table.at(static_cast<std::size_t>(value)); })};
}

}  // namespace

std::vector<Case> array_cases() {
  using enum Variation;
  std::vector<Case> cases;
  add_cases(cases, {"copy", "by a kernel", {16384, 16384}, noise_rows, copy, [](const PixelView& pixels) {
                      return repeated(pixels, pixels.shape.height);
                    }});
  add_cases(cases, function_case("exp", exp, [](double value) { return std::exp(value); }),
            {odd, view, tiny});
  add_cases(cases, function_case("log", log, [](double value) { return std::log(value); }));
  add_cases(cases, chain_case(), {odd, view, colour, tenfold, tiny});
  return cases;
}

}  // namespace pixkiln::bench
