#include "ops/fusion/band_sums.hpp"

#include "ops/fusion/add_shot_band.cl.hpp"
#include "ops/fusion/collapse_level.cl.hpp"
#include "ops/fusion/expand_level.cl.hpp"
#include "ops/fusion/level_taps.cl.hpp"
#include "ops/fusion/reduce_shot.cl.hpp"
#include "ops/fusion/sum_taps.cl.hpp"
#include "ops/pyramid/filters.hpp"

namespace pixkiln::fusion {
namespace {

using graph::size_of;

Shape pairs_of_rows(const Shape& shape) {
  return with_size(shape, shape.width, divide_up(shape.height, 2));
}

void add_sums(runtime::Program& program, graph::Spans spans, std::string_view role, Sample type) {
  pyramid::add_filters(program, spans, role, type);
  program.define("ROLE", role)
      .define("SAMPLE", graph::cl_type(type))
      .define("SUM", pyramid::filter_sum(spans, type))
      .add(kernels::sum_taps);
}

}  // namespace

int count_levels(const Shape& shape, std::optional<int> wanted) {
  const int most = pyramid::fitting_levels(shape);
  return std::clamp(wanted > 0 ? *wanted : most + wanted.value_or(0), 1, most);
}

BandSums::BandSums(Canvas canvas, int levels) : canvas_(std::move(canvas)) {
  const auto wraps = [&](Wrap way) { return canvas_.wrap == way || canvas_.wrap == Wrap::both ? 1 : 0; };
  wraps_ = {wraps(Wrap::horizontal), wraps(Wrap::vertical)};
  const auto allocate = [&](const Shape& size, int planes) {
    return graph::allocate(*canvas_.device, with_samples(size, planes, canvas_.level_type()),
                           graph::Packing::planar);
  };
  for (Shape shape = canvas_.shape; std::ssize(sums_) < levels; shape = pyramid::halved(shape)) {
    if (!sums_.empty()) pyramid_.push_back(allocate(shape, canvas_.planes() + (canvas_.has_gaps ? 2 : 1)));
    sums_.push_back(allocate(shape, shape.channels));
  }
}

BandSums::Level BandSums::level_at(std::size_t number) const {
  const graph::Surface& planes = pyramid_[number - 1];
  return {planes, planes.planes(canvas_.planes()), planes.planes(planes.shape.channels - 1)};
}

void BandSums::reduce(const Level& finer, float gain, const graph::Surface& planes) const {
  const auto write = [&] {
    const Sample pixel = finer.pixels.shape.type;
    runtime::Program program = canvas_.start_program("reduce_shot", pixel);
    pyramid::start_filters(program, canvas_.spans(), true);
    program.add(kernels::level_taps);
    add_sums(program, canvas_.spans(), "pixels", pixel);
    add_sums(program, canvas_.spans(), "shares", canvas_.level_type());
    program.add(kernels::reduce_shot);
    return program;
  };
  canvas_.launch(write, planes.shape,
                 runtime::Arguments(finer.pixels, finer.shares, finer.alphas, size_of(finer.pixels.shape),
                                    size_of(planes.shape), canvas_.shape.channels, canvas_.has_gaps ? 1 : 0,
                                    wraps_, gain, planes));
}

runtime::Program BandSums::start_expanding(std::string_view kernel, Sample pixel) const {
  runtime::Program program = canvas_.start_program(kernel, pixel);
  pyramid::start_filters(program, canvas_.spans(), true);
  pyramid::add_filters(program, canvas_.spans(), "floats", Sample::f32);
  program.add(kernels::expand_level);
  return program;
}

void BandSums::add_band(std::size_t number, const Level& level) const {
  const float gain = number == 0 ? canvas_.level_gain() : 1;
  const bool is_top = number == pyramid_.size();
  const graph::Surface& coarser = is_top ? level.pixels : pyramid_[number];
  if (!is_top) reduce(level, gain, coarser);
  const Shape& shape = level.pixels.shape;
  canvas_.launch(
      [&] { return start_expanding("add_shot_band", shape.type).add(kernels::add_shot_band); },
      pairs_of_rows(shape),
      runtime::Arguments(level.pixels, level.shares, size_of(shape), coarser,
                         is_top ? graph::Int2{} : size_of(coarser.shape), canvas_.shape.channels, wraps_,
                         gain, 1 / canvas_.whole_share(), is_empty_ ? 1 : 0, sums_[number]));
}

void BandSums::add_finest(const graph::Surface& shot, const graph::Surface& shares,
                          const graph::Surface& alphas) {
  add_band(0, {shot, shares, alphas});
}

void BandSums::add_coarser() {
  for (std::size_t number = 1; number < sums_.size(); ++number) add_band(number, level_at(number));
  is_empty_ = false;
}

graph::Surface BandSums::collapse() {
  for (std::size_t number = sums_.size() - 1; number > 0; --number) {
    const graph::Surface& finer = sums_[number - 1];
    canvas_.launch(
        [&] { return start_expanding("collapse_level", canvas_.level_type()).add(kernels::collapse_level); },
        pairs_of_rows(finer.shape),
        runtime::Arguments(sums_[number], size_of(sums_[number].shape), size_of(finer.shape),
                           canvas_.shape.channels, wraps_, finer));
  }
  return sums_[0];
}

}  // namespace pixkiln::fusion
