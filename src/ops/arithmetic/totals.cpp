// Sum, least and greatest come from one pass, which memory limits whichever is wanted.
#include <cmath>

#include "base/layout.hpp"
#include "graph/pixel_access.hpp"
#include "ops/arithmetic/operands.hpp"
#include "ops/arithmetic/totals.cl.hpp"
#include "pixkiln/point.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {
namespace {

struct Totals {
  std::vector<double> sums;
  std::vector<double> least;
  std::vector<double> greatest;
};

template <typename Total>
std::vector<Total> partial_totals(runtime::Device& device, std::string_view total_type,
                                  const graph::Surface& image) {
  const Shape& shape = image.shape;
  const graph::Spans spans = graph::spans_for(device, pixel_bytes(shape) == 1 ? 16 : 4);
  runtime::Program program = graph::start_program(device, "totals", spans);
  program.define("SAMPLE", graph::cl_type(shape.type))
      .define("IS_FLOAT", is_float(shape.type) ? 1 : 0)
      .define("TOTAL", total_type)
      .define("CHANNELS", shape.channels);
  graph::add_loader(program, "load_pixels", image, spans);
  const runtime::Grid grid = graph::resident_grid(device, spans, shape);
  const std::size_t count = grid.groups * shape.channels * 3;
  const runtime::BufferPtr buffer = device.allocate(count * sizeof(Total));
  device.launch(program.add(kernels::totals), grid, runtime::Arguments(image, graph::size_of(shape), buffer));
  return runtime::fetch<Total>(device, buffer, count);
}

template <typename Total>
Totals totals_as(std::string_view total_type, const Image& image) {
  const std::vector<Total> partials =
      graph::measure({image}, [&](runtime::Device& device, std::span<const graph::Surface> inputs) {
        return partial_totals<Total>(device, total_type, inputs[0]);
      });
  const int channels = image.channels();
  Totals totals{std::vector<double>(channels), std::vector<double>(channels, NAN),
                std::vector<double>(channels, NAN)};
  for (int c = 0; c < channels; ++c) {
    std::conditional_t<std::is_integral_v<Total>, Total, double> sum = 0;
    for (std::size_t group = 0; group < partials.size() / 3 / channels; ++group) {
      const Total* partial = &partials[(group * channels + c) * 3];
      sum += partial[0];
      totals.least[c] = std::fmin(totals.least[c], partial[1]);
      totals.greatest[c] = std::fmax(totals.greatest[c], partial[2]);
    }
    totals.sums[c] = static_cast<double>(sum);
  }
  return totals;
}

Totals totals_of(const Image& image) {
  if (image.type() == Sample::bit) return totals_of(convert(image, {}));
  if (!is_float(image.type())) return totals_as<std::int64_t>("long", image);
  const bool doubles = graph::device_of(image).choice().device.doubles;
  return doubles ? totals_as<double>("double", image) : totals_as<float>("float", image);
}

}  // namespace

std::vector<double> sum(const Image& image) {
  return totals_of(image).sums;
}

std::vector<double> mean(const Image& image) {
  std::vector<double> means = sum(image);
  for (double& each : means) each /= static_cast<double>(image.width()) * image.height();
  return means;
}

std::vector<double> min(const Image& image) {
  return totals_of(image).least;
}

std::vector<double> max(const Image& image) {
  return totals_of(image).greatest;
}

}  // namespace pixkiln
