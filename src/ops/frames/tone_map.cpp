#include "ops/frames/tone_map.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "ops/frames/hdr_light.cl.hpp"
#include "ops/frames/tone_map_420.cl.hpp"
#include "ops/threshold/counts.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::frames {
namespace {

using Float2 = std::array<float, 2>;
using Float4 = std::array<float, 4>;
using Float8 = std::array<float, 8>;

constexpr double pq_m1 = 2610.0 / 16384;
constexpr double pq_m2 = 2523.0 / 32;
constexpr double pq_c1 = 3424.0 / 4096;
constexpr double pq_c2 = 2413.0 / 128;
constexpr double pq_c3 = 2392.0 / 128;
constexpr double pq_nits = 10000;
constexpr double hlg_nits = 1000;

template <typename... Numbers>
std::array<float, sizeof...(Numbers)> floats(Numbers... numbers) {
  return {static_cast<float>(numbers)...};
}

using Triple = std::array<double, 3>;

// The amounts of three colours that mix to a fourth, by Cramer's rule.
Triple amounts_of(const Matrix3& colours, const Triple& mixture) {
  const auto volume = [](const Triple& a, const Triple& b, const Triple& c) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
  };
  const auto& [r, g, b] = colours;
  const double whole = volume(r, g, b);
  return {volume(mixture, g, b) / whole, volume(r, mixture, b) / whole, volume(r, g, mixture) / whole};
}

// CIE XYZ of red, green and blue, in the amounts that make D65's white.
Matrix3 colours_of(ColourPrimaries primaries) {
  const auto from_chromaticities = [](const std::array<double, 6>& xy) {
    Matrix3 colours{};
    for (std::size_t c = 0; c < 3; ++c)
      colours.at(c) = {xy.at(2 * c), xy.at(2 * c + 1), 1 - xy.at(2 * c) - xy.at(2 * c + 1)};
    const Triple amounts = amounts_of(colours, {0.3127 / 0.329, 1, 0.3583 / 0.329});
    for (std::size_t c = 0; c < 3; ++c) {
      for (double& value : colours.at(c)) value *= amounts.at(c);
    }
    return colours;
  };
  switch (primaries) {
    case ColourPrimaries::bt709:
      return from_chromaticities({0.64, 0.33, 0.3, 0.6, 0.15, 0.06});
    case ColourPrimaries::bt470bg:
      return from_chromaticities({0.64, 0.33, 0.29, 0.6, 0.15, 0.06});
    case ColourPrimaries::bt601:
      return from_chromaticities({0.63, 0.34, 0.31, 0.595, 0.155, 0.07});
    case ColourPrimaries::display_p3:
      return from_chromaticities({0.68, 0.32, 0.265, 0.69, 0.15, 0.06});
    case ColourPrimaries::unspecified:
    case ColourPrimaries::bt2020:
      return from_chromaticities({0.708, 0.292, 0.17, 0.797, 0.131, 0.046});
    default:
      throw ArgumentError(
          fmt::format("HDR with primaries {} of H.273 cannot be tone-mapped; override that tag",
                      static_cast<int>(primaries)));
  }
}

// ITU-R BT.2390's curve from the knee to the peak, in stops from white, as hdr_light.cl takes it.
Float8 curve_for(double peak_nits) {
  if (!(peak_nits > white_nits * 1.001)) return {};
  const double peak = pq_of(peak_nits);
  const double white = pq_of(white_nits) / peak;
  const double knee = 1.5 * white - 0.5;
  const auto stops_of = [&](double signal) { return std::log2(nits_of(signal * peak) / white_nits); };
  const double start = stops_of(knee);
  const double way = stops_of(1) - start;
  const auto rise_at = [&](double share) {
    const double t = (pq_of(white_nits * std::exp2(start + share * way)) / peak - knee) / (1 - knee);
    const double signal = (2 * t * t * t - 3 * t * t + 1) * knee + (t * t * t - 2 * t * t + t) * (1 - knee) +
                          (3 * t * t - 2 * t * t * t) * white;
    return stops_of(signal) - start;
  };

  // Newton's polynomial of rise / share, through Chebyshev's points. The last of them is the peak.
  constexpr std::array points{0.0955, 0.3455, 0.6545, 0.9045, 1.0};
  constexpr std::size_t terms = points.size();
  std::array<double, terms> c{};
  std::ranges::transform(points, c.begin(), [&](double share) { return rise_at(share) / share; });
  for (std::size_t order = 1; order < terms; ++order) {
    for (std::size_t i = terms - 1; i >= order; --i)
      c.at(i) = (c.at(i) - c.at(i - 1)) / (points.at(i) - points.at(i - order));
  }
  for (std::size_t point = terms - 1; point-- > 0;) {
    for (std::size_t i = point; i + 1 < terms; ++i) c.at(i) -= points.at(point) * c.at(i + 1);
  }
  // A wider shoulder would pale BT.709's own pure colours. A clip that is no brighter than SDR gets none, so
  // that it comes back as it was.
  constexpr double widest_shoulder = 0.02;
  return floats(c[0], c[1], c[2], c[3], c[4], start, 1 / way,
                widest_shoulder * std::min(peak_nits / white_nits - 1, 1.0));
}

// TONE_PARAMETERS of hdr_light.cl.
std::vector<graph::Scalar> tone_parameters(const FrameFormat& from) {
  const Matrix3 source = colours_of(from.primaries);
  const Matrix3 target = colours_of(ColourPrimaries::bt709);
  Matrix3 amounts{};
  std::ranges::transform(source, amounts.begin(), [&](const Triple& c) { return amounts_of(target, c); });
  const auto primary = [&](std::size_t c) {
    return floats(amounts[0].at(c), amounts[1].at(c), amounts[2].at(c), source.at(c)[1]);
  };
  const bool hlg = from.transfer == ColourTransfer::hlg;
  return {{"float4", primary(0)},
          {"float4", primary(1)},
          {"float4", primary(2)},
          {"float8", curve_for(std::min<double>(from.peak_nits, hlg ? hlg_nits : pq_nits))},
          {"int", int{hlg}}};
}

// How chroma reaches its two pixels along one axis, and is made from them again. The way there and back
// changes nothing, so colours stay as sharp as they were.
struct ChromaWeights {
  Float4 of_neighbours;
  float of_second_pixel;
};

ChromaWeights weights_for(int side) {
  if (side == 0) return {{0.125F, -0.125F, -0.125F, 0.125F}, 0.5F};
  return side < 0 ? ChromaWeights{{0, 0, 0, 0.5F}, 0} : ChromaWeights{{0.5F, 0, 0, 0}, 1};
}

// All that tone_map_420.cl takes after its planes.
runtime::Arguments numbers_for_420(const FrameFormat& from, const FrameFormat& to) {
  const double unused_bits = 1 << layout_of(from.pixels).shift;
  const Coding luma = coding_of(from, false);
  const Coding chroma = coding_of(from, true);
  const Matrix3 first = to_rgb(from);
  const ChromaWeights across = weights_for(side_of(from.siting).x);
  const ChromaWeights down = weights_for(side_of(from.siting).y);
  runtime::Arguments numbers(graph::Int2{from.width, from.height},
                             floats(1 / luma.extent() / unused_bits, -luma.zero() / luma.extent(),
                                    1 / chroma.extent() / unused_bits, -chroma.zero() / chroma.extent()),
                             floats(first[0][2], first[1][1], first[1][2], first[2][1]), across.of_neighbours,
                             down.of_neighbours, Float2{across.of_second_pixel, down.of_second_pixel});
  const Matrix3 second = from_rgb(to);
  for (std::size_t c = 0; c < 3; ++c) {
    const Coding coding = coding_of(to, c > 0);
    const auto& [r, g, b] = second.at(c);
    numbers.add(floats(r * coding.extent(), g * coding.extent(), b * coding.extent(), coding.zero()));
  }
  numbers.add(static_cast<float>(layout_of(to.pixels).highest()));
  for (const graph::Scalar& scalar : tone_parameters(from)) numbers.add(scalar.value);
  return numbers;
}

}  // namespace

double pq_of(double nits) {
  const double power = std::pow(nits / pq_nits, pq_m1);
  return std::pow((pq_c1 + pq_c2 * power) / (1 + pq_c3 * power), pq_m2);
}

double nits_of(double pq) {
  const double root = std::pow(pq, 1 / pq_m2);
  return pq_nits * std::pow(std::max(root - pq_c1, 0.0) / (pq_c2 - pq_c3 * root), 1 / pq_m1);
}

Image tone_map(const Image& rgb, const FrameFormat& from) {
  return graph::make_image("tone_map", rgb.shape(),
                           graph::Step{.text = kernels::hdr_light, .scalars = tone_parameters(from)}, {rgb});
}

Frame tone_map_420(const Frame& frame, const FrameFormat& to) {
  const std::vector<Shape> shapes = to.plane_shapes();
  const graph::Tasks tasks = [shapes, numbers = numbers_for_420(frame.format(), to)](
                                 runtime::Device& device, std::span<const graph::Surface> inputs) {
    // The planes share a buffer. A span of chroma is two of luma, so luma's rows are twice as long.
    const std::size_t stride = padded_stride(shapes[1]);
    const std::size_t luma_bytes = 2 * stride * shapes[0].height;
    const std::size_t chroma_bytes = stride * shapes[1].height;
    const runtime::BufferPtr buffer = device.allocate(luma_bytes + 2 * chroma_bytes);
    std::vector<graph::Surface> planes{{buffer, shapes[0], 0, 2 * stride},
                                       {buffer, shapes[1], luma_bytes, stride},
                                       {buffer, shapes[2], luma_bytes + chroma_bytes, stride}};
    const graph::Spans spans = graph::spans_for(device, 4);
    runtime::Program program = graph::start_program(device, "tone_map_420", spans);
    program.define("INTERLEAVED", inputs.size() == 2 ? 1 : 0)
        .define("SAMPLE", graph::cl_type(shapes[0].type))
        .define("PAIR", shapes[0].type == Sample::u8 ? "ushort" : "uint")
        .add(kernels::hdr_light)
        .add(kernels::tone_map_420);
    device.launch(program, graph::span_grid(device, spans, shapes[1]),
                  runtime::Arguments(inputs[0], inputs[1], inputs.back(), planes[0], planes[1].place(),
                                     planes[2].place(), numbers));
    return planes;
  };
  std::vector<Image> inputs;
  for (const Image& plane : frame.planes()) inputs.push_back(graph::with_slack(plane));
  return {to, graph::make_images("tone_map", shapes, tasks, inputs)};
}

Light measure_light(const Frame& frame) {
  constexpr int levels_per_stop = 16;
  constexpr int white_level = 160;
  // Subsampled chroma and lossy coding overshoot at edges. A smaller copy has little of that left, and what
  // is left must not count: neither a few pixels, nor a peak just above white.
  constexpr int reduction = 4;
  constexpr double ignored_share = 1e-4;
  constexpr double overshoot = 1.2;

  FrameFormat small = frame.format();
  small.pixels = PixelFormat::yuv444p16;
  small.fields = FieldOrder::progressive;
  small.width = divide_up(small.width, reduction);
  small.height = divide_up(small.height, reduction);
  const Image rgb = rgb_floats(convert_to(frame, small, Filter::bilinear, false));
  const graph::Step step{.text = kernels::hdr_light,
                         .macros = {{"LEVELS_PER_STOP", std::to_string(levels_per_stop)},
                                    {"WHITE_LEVEL", std::to_string(white_level)}},
                         .scalars = tone_parameters(small)};
  const thresholding::Counts counts = thresholding::count_values(
      graph::make_image("light", with_samples(rgb.shape(), 1, Sample::u8), step, {rgb}))[0];
  const auto exceeded_by = [&](double share) {
    int level = 255;
    for (double left = share * small.width * small.height; level > 0 && counts[level] <= left; --level)
      left -= counts[level];
    return white_nits * std::exp2(1.0 * (level - white_level) / levels_per_stop);
  };
  const double peak = exceeded_by(ignored_share);
  return {peak < overshoot * white_nits ? white_nits : peak, exceeded_by(0.5)};
}

}  // namespace pixkiln::frames
