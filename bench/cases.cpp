#include "bench/cases.hpp"

#include "base/text.hpp"
#include "bench/workloads.hpp"

namespace pixkiln::bench {

std::size_t bytes_of(const Shape& shape) {
  return shape.row_bytes() * shape.height;
}

void require_equal(const Image& actual, const PixelView& expected, double tolerance) {
  const std::string difference = reference::difference(Download(actual).pixels(), expected, tolerance);
  if (!difference.empty())
    throw DeviceError("the benchmark's result is wrong, so it was not timed: " + difference);
}

Workload image_workload(const Context& context, const HostImage& input, const ImageFunction& operation,
                        const HostImage& expected, double tolerance) {
  std::vector<Image> inputs;
  while (inputs.size() * bytes_of(input.shape()) < rotated_bytes)
    inputs.push_back(upload(input.view(), context));
  require_equal(operation(inputs[0]), expected.view(), tolerance);
  return {[=](std::size_t call) { operation(inputs[call % inputs.size()]).evaluate(); },
          bytes_of(input.shape()) + bytes_of(expected.shape())};
}

namespace {

Workload copy_case(const Context& context) {
  const HostImage input = reference::noise({16384, 16384}, 1);
  return image_workload(context, input, copy, input);
}

// The inputs keep the results below 8, where 3 ulp are less than the tolerance.
Workload function_case(const Context& context, Image (*function)(const Image&), double (*exact)(double)) {
  const HostImage noise = reference::noise(array_shape, 1);
  const HostImage input =
      reference::paint(array_shape, [&](int x, int y, int) { return 0.01 + 2 * noise.row<float>(y)[x]; });
  return image_workload(
      context, input, function,
      reference::paint(array_shape, [&](int x, int y, int) { return exact(input.row<float>(y)[x]); }),
      1.5e-6);
}

Workload exp_case(const Context& context) {
  return function_case(context, exp, [](double value) { return std::exp(value); });
}

Workload log_case(const Context& context) {
  return function_case(context, log, [](double value) { return std::log(value); });
}

Workload chain_case(const Context& context) {
  const HostImage input = reference::noise({array_shape.width, array_shape.height}, 1);
  const auto chain = [](const Image& image) {
    return convert(exp(0.45 * log(convert(image, {.to = Sample::f32}) / 255 + 0.01)) * 255 - 3,
                   {.to = Sample::u8});
  };
  const std::array<std::uint8_t, 256> table = chain_table();
  return image_workload(context, input, chain, reference::paint(input.shape(), [&](int x, int y, int) {
                          return table.at(input.row(y)[x]);
                        }));
}

// So small that the cost of a call and a launch is all there is to time.
Workload small_case(const Context& context) {
  const HostImage page = reference::page({256, 256}, 1);
  const Image image = upload(page.view(), context);
  const HostImage expected = reference::threshold(page.view(), std::array{Threshold{100}});
  require_equal(threshold(image, {100}), expected.view());
  return {[image](std::size_t) { threshold(image, {100}).evaluate(); },
          bytes_of(page.shape()) + bytes_of(expected.shape())};
}

std::vector<Case> array_cases() {
  return {
      {"copy", "256 MiB, by a kernel", copy_case},
      {"exp", "8192x8192 f32", exp_case},
      {"log", "8192x8192 f32", log_case},
      {"chain", "8192x8192 u8: exp(0.45 * log(v/255 + 0.01)) * 255 - 3", chain_case},
      {"small", "256x256 grey to bits", small_case},
  };
}

}  // namespace

std::vector<Case> select_cases(const std::vector<std::string>& names) {
  std::vector<Case> all_cases;
  for (const auto family : {array_cases, page_cases, frame_cases, blend_cases})
    std::ranges::copy(family(), std::back_inserter(all_cases));
  if (names.empty()) return all_cases;
  std::vector<std::string_view> known(all_cases.size());
  std::transform(all_cases.begin(), all_cases.end(), known.begin(),
                 [](const Case& each) { return each.name; });
  std::vector<Case> chosen(names.size());
  std::transform(names.begin(), names.end(), chosen.begin(),
                 [&](const std::string& name) { return all_cases[find_name("benchmark", name, known)]; });
  return chosen;
}

}  // namespace pixkiln::bench
