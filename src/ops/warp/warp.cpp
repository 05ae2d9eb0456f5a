#include "pixkiln/warp.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/layout.hpp"
#include "base/sample_types.hpp"
#include "graph/declaration.hpp"
#include "ops/warp/sampler.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

using warping::Matrix;

template <typename Options>
void declare_result(graph::Declaration<Options>& declare, std::string_view sized_like) {
  const std::string size_help = fmt::format("Of the result. 0 is the {}'s", sized_like);
  declare.number("width", &Options::width, size_help, 0, max_side);
  declare.number("height", &Options::height, size_help, 0, max_side);
  declare.choice("sampling", &Options::sampling, "cubic is the sharpest", {"nearest", "bilinear", "cubic"});
  declare.choice("border", &Options::border,
                 "What lies outside. reflect repeats the edge, and mirror does not",
                 {"constant", "replicate", "mirror", "reflect", "wrap"});
  declare
      .list("value", &Options::value, "Of a constant border: one sample, or one for each channel. None is 0")
      .python_type = "float | Sequence[float]";
}

template <typename Options>
Shape result_shape(const Shape& usual, const Options& options) {
  const Shape shape = with_size(usual, options.width > 0 ? options.width : usual.width,
                                options.height > 0 ? options.height : usual.height);
  if (shape.width > usual.width || shape.height > usual.height) check_size(shape.width, shape.height);
  return shape;
}

template <typename Options>
warping::Sampler sampler_for(const graph::Signature& operation, const Shape& shape, const Options& options) {
  warping::Sampler sampler{options.sampling, options.border};
  const std::vector<double>& given = options.value;
  if (given.empty()) return sampler;
  const auto refuse = [&](std::string_view wanted) {
    throw ArgumentError(fmt::format("{}: {} is {}, and for an image of {} must be {}", operation.name,
                                    operation.spell_name(*operation.find("value")), list_text(given),
                                    to_string(shape), wanted));
  };
  if (given.size() != 1 && std::ssize(given) != shape.channels) refuse("one number, or one for each channel");
  const bool whole = !is_float(shape.type);
  const double highest = whole ? facts_of(shape.type).highest : std::numeric_limits<float>::max();
  for (int c = 0; c < shape.channels; ++c) {
    const double value = given[c % given.size()];
    if (whole && (value < 0 || value > highest || value != std::round(value)))
      refuse(fmt::format("whole, from 0 to {}", highest));
    if (std::abs(value) > highest) refuse("within the range of f32");
    sampler.value.at(c) = value;
  }
  return sampler;
}

Matrix square_matrix(const std::vector<std::vector<double>>& rows) {
  if (rows.size() < 2 || rows.size() > 3 || rows[0].size() != 3) {
    throw ArgumentError(
        fmt::format("warp: the matrix must have two or three rows of three numbers, and is {}",
                    rows.empty() ? "missing" : matrix_text(rows)));
  }
  Matrix matrix{{{}, {}, {0, 0, 1}}};
  for (std::size_t row = 0; row < rows.size(); ++row) std::ranges::copy(rows[row], matrix.at(row).begin());
  return matrix;
}

Matrix divided(Matrix matrix, double divisor) {
  for (auto& row : matrix) {
    for (double& entry : row) entry /= divisor;
  }
  return matrix;
}

// The inverse times the determinant.
Matrix adjugate(const Matrix& matrix) {
  const auto at = [&](std::size_t row, std::size_t column) { return matrix.at(row % 3).at(column % 3); };
  Matrix result{};
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j < 3; ++j)
      result.at(j).at(i) = at(i + 1, j + 1) * at(i + 2, j + 2) - at(i + 1, j + 2) * at(i + 2, j + 1);
  }
  return result;
}

// Nothing if the determinant is lost in the rounding of its own terms, or an entry overflows.
std::optional<Matrix> inverse_of(const Matrix& matrix) {
  constexpr double least_share = 1e-14;
  const Matrix scaled = adjugate(matrix);
  double determinant = 0;
  double terms = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t next = (i + 1) % 3;
    const std::size_t last = (i + 2) % 3;
    determinant += matrix[2].at(i) * scaled.at(i)[2];
    terms += std::abs(matrix[2].at(i)) * (std::abs(matrix[0].at(next) * matrix[1].at(last)) +
                                          std::abs(matrix[0].at(last) * matrix[1].at(next)));
  }
  if (std::isnan(determinant) || std::abs(determinant) <= least_share * terms) return std::nullopt;
  const Matrix inverse = divided(scaled, determinant);
  for (const auto& row : inverse) {
    if (!std::isfinite(row[0] + row[1] + row[2])) return std::nullopt;
  }
  return inverse;
}

double w_at(const Matrix& matrix, double x, double y) {
  return matrix[2][0] * x + matrix[2][1] * y + matrix[2][2];
}

// A matrix and its negative mean the same. This is the one whose w is positive where the image is to be seen.
Matrix facing_forward(const Matrix& to_image, const Shape& image, const Shape& result) {
  if (to_image[2][0] == 0 && to_image[2][1] == 0 && to_image[2][2] != 0)
    return divided(to_image, to_image[2][2]);
  const double right = result.width - 1;
  const double bottom = result.height - 1;
  const auto [least, most] = std::minmax({w_at(to_image, 0, 0), w_at(to_image, right, 0),
                                          w_at(to_image, 0, bottom), w_at(to_image, right, bottom)});
  double side = least + most;
  const std::optional<Matrix> to_result = inverse_of(to_image);
  if (least < 0 && most > 0 && to_result)
    side = w_at(*to_result, (image.width - 1) / 2.0, (image.height - 1) / 2.0);
  return divided(to_image, side < 0 ? -1 : 1);
}

}  // namespace

PIXKILN_OPERATION(warp, WarpOptions) {
  declare.help("Move the pixels by an affine or perspective matrix, as OpenCV does.");
  declare.input("image", {Sample::bit, Sample::u8, Sample::u16, Sample::f32});
  declare.matrix("matrix", &WarpOptions::matrix, "2x3 or 3x3. It takes (x, y, 1) of the image to the result");
  declare_result(declare, "image");
  declare.flag("inverse", &WarpOptions::inverse, "The matrix takes the result to the image instead");
  declare.example("matrix=((1,0.2,-3),(0,1.1,2),(0,0.001,1))");
  declare.calls(warp);
}

Image warp(const Image& image, const WarpOptions& options) {
  warp_declaration().check(image, options);
  const Matrix given = square_matrix(options.matrix);
  const std::optional<Matrix> to_image = options.inverse ? given : inverse_of(given);
  if (!to_image) {
    throw ArgumentError(
        fmt::format("warp: the matrix {} has no inverse: it flattens the image to a line or a point",
                    matrix_text(options.matrix)));
  }
  const Shape shape = result_shape(image.shape(), options);
  const warping::Places places =
      warping::places_by_matrix(facing_forward(*to_image, image.shape(), shape), shape.width, shape.height);
  return warping::sample("warp", image, places, sampler_for(warp_declaration(), image.shape(), options));
}

PIXKILN_OPERATION(remap, RemapOptions) {
  declare.help(
      "Take each pixel from the place that a map gives. A smaller map is a mesh, and is interpolated.");
  declare.input("image", {Sample::bit, Sample::u8, Sample::u16, Sample::f32});
  declare.input("map", {Sample::f32},
                "Two channels: x and y in the image. Its corners are the result's corners");
  declare_result(declare, "map");
  declare.example("width=64,height=48", {{}, {.channels = 2, .type = Sample::f32}});
  declare.calls(remap);
}

Image remap(const Image& image, const Image& map, const RemapOptions& options) {
  remap_declaration().check(image, map, options);
  if (map.channels() != 2) {
    throw ArgumentError(
        fmt::format("remap: the map is {}, and must have two channels, x and y; merge joins two images",
                    to_string(map.shape())));
  }
  const Shape shape = result_shape(map.shape(), options);
  return warping::sample("remap", image, warping::places_by_map(map, shape.width, shape.height),
                         sampler_for(remap_declaration(), image.shape(), options));
}

}  // namespace pixkiln
