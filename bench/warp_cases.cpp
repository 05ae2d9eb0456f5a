#include "bench/workloads.hpp"
#include "tests/reference/warp.hpp"

namespace pixkiln::bench {
namespace {

// A place may round to the next 128th of a pixel, which changes a sample by up to 2.
constexpr double tolerance_of_places = 2;

// The reference is slow, so it makes only every so many rows.
void check_rows(const Image& result, const HostImage& input, const reference::PlaceOf& place_of) {
  constexpr int rows_apart = 97;
  for (int y = 0; y < result.height(); y += rows_apart) {
    const auto in_row = [&](int x, int) { return place_of(x, y); };
    require_equal(crop(result, {0, y, result.width(), 1}),
                  reference::sample_places(input.view(), in_row, {result.width(), 1}).view(),
                  tolerance_of_places);
  }
}

Workload moving_workload(const Shape& shape, const ImageFunction& move, const reference::PlaceOf& place_of,
                         const Context& context) {
  const HostImage input =
      repeated(reference::photo({shape.width, 422, shape.channels}, 1).view(), shape.height);
  std::vector<Image> inputs;
  while (inputs.size() < rotation_of(bytes_of(shape))) inputs.push_back(upload(input.view(), context));
  check_rows(move(inputs[0]), input, place_of);
  return {[inputs, move](std::size_t call) { move(inputs[call % inputs.size()]).evaluate(); },
          2 * bytes_of(shape)};
}

Workload perspective_workload(const Context& context) {
  WarpOptions options{.inverse = true};
  for (const auto& row : keystone) options.matrix.emplace_back(row.begin(), row.end());
  return moving_workload(
      photo_shape, [options](const Image& image) { return warp(image, options); },
      reference::places_by_matrix(options.matrix), context);
}

// As `scan` flattens a page whose lines sag towards its middle.
Workload mesh_workload(int channels, const Context& context) {
  const Shape shape{photo_shape.width, photo_shape.height, channels};
  constexpr int cells = 64;
  const HostImage mesh = reference::paint({cells + 1, cells + 1, 2, Sample::f32}, [&](int i, int j, int c) {
    const double u = 1.0 * i / cells;
    const double v = 1.0 * j / cells;
    return c == 0 ? shape.width * (0.02 + 0.94 * u + 0.02 * v)
                  : shape.height * (0.01 + 0.93 * v + 0.2 * u * (1 - u));
  });
  const auto flatten_page = [shape, nodes = upload(mesh.view(), context)](const Image& image) {
    return remap(image, nodes, {shape.width, shape.height});
  };
  return moving_workload(shape, flatten_page,
                         reference::places_by_mesh(mesh.view(), shape.width, shape.height), context);
}

}  // namespace

std::vector<Case> warp_cases() {
  // Finding a pixel's place takes as long for its one byte as for three.
  const Bound as_long_as_colour{"warp", 3};
  return {{"warp", to_string(photo_shape) + ", a perspective, bilinear", perspective_workload},
          {"warp-mesh", to_string(photo_shape) + ", a mesh of 65x65, bilinear",
           [](const Context& context) { return mesh_workload(3, context); }, no_cliff_from("warp")},
          {"warp-mesh-grey",
           to_string(Shape{photo_shape.width, photo_shape.height}) + ", a mesh of 65x65, bilinear",
           [](const Context& context) { return mesh_workload(1, context); }, as_long_as_colour}};
}

}  // namespace pixkiln::bench
