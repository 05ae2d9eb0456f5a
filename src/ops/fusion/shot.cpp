#include "ops/fusion/shot.hpp"

#include "graph/pixel_access.hpp"
#include "ops/fusion/fixed_point.cl.hpp"
#include "ops/fusion/place_shot.cl.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/warp.hpp"

namespace pixkiln::fusion {
namespace {

void place(const Canvas& canvas, const Image& rows, Point corner, const std::optional<Similarity>& to_shot,
           const graph::Surface& shot) {
  const graph::Surface pixels = graph::evaluate(graph::with_slack(rows));
  // The planes are stored in whole spans.
  const int left = corner.x % widest_span;
  const graph::Surface target = shot.view({corner.x - left, corner.y, left + rows.width(), rows.height()});
  const auto [factor, shift] = to_shot.value_or(Similarity{});
  const std::array<float, 4> motion{static_cast<float>(factor.real()), static_cast<float>(factor.imag()),
                                    static_cast<float>(shift.real()), static_cast<float>(shift.imag())};
  const auto write = [&] {
    runtime::Program program = canvas.start_program("place_shot", rows.type());
    program.define("CHANNELS", rows.channels())
        .define("OPAQUE", static_cast<int>(panorama::white_of(rows.type())))
        .define("PIXEL_IS_FLOAT", is_float(rows.type()) ? 1 : 0);
    graph::add_loader(program, "load_pixels", graph::Access(rows.shape(), canvas.spans()));
    program.add(kernels::place_shot);
    return program;
  };
  canvas.launch(write, target.shape,
                runtime::Arguments(pixels, left, graph::size_of(target.shape), canvas.has_gaps ? 1 : 0,
                                   to_shot ? 1 : 0, motion, target));
}

}  // namespace

graph::Spans Canvas::spans() const {
  return graph::spans_for(*device, shape.type == Sample::u8 ? 8 : 4);
}

runtime::Program Canvas::start_program(std::string_view kernel, Sample pixel) const {
  runtime::Program program = graph::start_program(*device, kernel, spans());
  program.define("PIXEL", graph::cl_type(pixel))
      .define("LEVEL", graph::cl_type(level_type()))
      .define("LEVEL_IS_FLOAT", is_float(level_type()) ? 1 : 0)
      .add(kernels::fixed_point);
  return program;
}

void Canvas::launch(const std::function<runtime::Program()>& write, const Shape& over,
                    const runtime::Arguments& arguments) const {
  runtime::in_fitting_groups(
      [&] { device->launch(write(), graph::span_grid(*device, spans(), over), arguments); });
}

graph::Surface start_shot(const Canvas& canvas, const Rect& area) {
  const Shape shape = with_samples(canvas.shape, canvas.planes(), canvas.shape.type);
  const bool fills = area == Rect{0, 0, shape.width, shape.height};
  return (fills ? graph::allocate : graph::allocate_zeroed)(*canvas.device, shape, graph::Packing::planar);
}

void place_rows(const Canvas& canvas, const Image& rows, Point corner, const graph::Surface& shot) {
  place(canvas, rows, corner, std::nullopt, shot);
}

void move_shot(const Canvas& canvas, const Similarity& to_shot, bool has_own_gaps,
               const graph::Surface& shot) {
  std::vector<Image> planes;
  while (std::ssize(planes) < canvas.shape.channels + (has_own_gaps ? 1 : 0))
    planes.push_back(canvas.image_of(shot, static_cast<int>(planes.size())));
  const WarpOptions options{
      .matrix = to_shot.matrix(), .sampling = Sampling::cubic, .border = Border::replicate, .inverse = true};
  place(canvas, warp(declare_alpha(merge(planes)), options), {}, to_shot, shot);
}

}  // namespace pixkiln::fusion
