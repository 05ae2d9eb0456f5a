#include "ops/page/survey.hpp"

#include "graph/node.hpp"
#include "ops/page/average_cells.cl.hpp"
#include "ops/page/cell_bands.cl.hpp"
#include "ops/page/model.hpp"
#include "ops/page/survey_ink.cl.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::page {
namespace {

void launch_on_bands(runtime::Device& device, std::string_view kernel, const std::string_view& text,
                     const Shape& shape, const runtime::Arguments& arguments) {
  const graph::Spans spans = graph::spans_for(device, widest_span);
  device.launch(graph::start_program(device, kernel, spans).add(kernels::cell_bands).add(text),
                graph::span_grid(device, spans, {shape.width, cells_of(shape).height}), arguments);
}

}  // namespace

CountedInk count_ink(const Image& odds, const Strictness& strictness) {
  const std::vector shapes{with_samples(odds.shape(), 1, Sample::bit),
                           with_samples(cells_of(odds.shape()), sizeof(CellCounts), Sample::u8)};
  const std::array<std::uint8_t, 4> levels{strictness.ink, strictness.sure, doubtful_odds};
  const graph::Tasks tasks = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    std::vector results{graph::allocate(device, shapes[0]), graph::allocate(device, shapes[1])};
    launch_on_bands(device, "survey_ink", kernels::survey_ink, shapes[0],
                    runtime::Arguments(inputs[0], graph::size_of(shapes[0]), levels, results[0], results[1]));
    return results;
  };
  const std::vector<Image> results = graph::make_images("survey", shapes, tasks, {graph::with_slack(odds)});
  return {results[0], Download(results[1])};
}

Strictness strictness_of(Despeckle despeckle) {
  // Nine times in ten, such a pixel is ink.
  constexpr std::uint8_t nearly_certain = 154;
  // A printed dot is about a square of the strokes' width.
  constexpr double quarter_dot = 0.25;
  constexpr double most_of_a_dot = 0.7;
  if (despeckle == Despeckle::off) return {doubtful_odds, doubtful_odds, 0};
  if (despeckle == Despeckle::strong) return {even_odds, nearly_certain, most_of_a_dot};
  return {even_odds, even_odds, quarter_dot};
}

std::optional<double> Survey::stroke() const {
  constexpr int least_outline = 200;
  // An outline in steps along the axes is about this much longer than the stroke's two sides.
  constexpr double staircase = 1.2;
  std::int64_t ink = 0;
  std::int64_t outline = 0;
  for (const CellCounts& cell : cells_.cells) {
    // The inside of solid areas has no outline, and so does not pass for wide strokes.
    ink += cell.outline > 0 ? cell.ink : 0;
    outline += cell.outline;
  }
  if (outline < least_outline) return std::nullopt;
  return 2 * staircase * static_cast<double>(ink) / static_cast<double>(outline);
}

bool Survey::is_mostly_ink() const {
  constexpr int half_a_cell = cell_side * cell_side / 2;
  std::int64_t everywhere = 0;
  std::int64_t in_detail = 0;
  for (const CellCounts& cell : cells_.cells) {
    everywhere += cell.ink - half_a_cell;
    in_detail += cell.outline > 0 ? cell.ink - half_a_cell : 0;
  }
  return everywhere > 0 && in_detail >= 0;
}

std::vector<Region> Survey::doubtful_marks(double least_pixels) const {
  std::vector<Region> marks = regions_of(cells_.area(), [&](Point at) {
    if (cells_[at].possible == 0 || cells_[at].sure > 0) return false;
    // The rim of a mark that is kept is in doubt too.
    return !any_cell(cells_.around(at), [&](Point near) { return cells_[near].sure > 0; });
  });
  std::erase_if(marks, [&](const Region& mark) {
    return mark.total([&](Point at) { return cells_[at].possible; }) < least_pixels;
  });
  return marks;
}

Image average_cells(const Image& page, const Image& odds, std::uint8_t most) {
  const Shape cells = cells_of(odds.shape());
  const graph::Task task = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    graph::Surface means = graph::allocate(device, cells);
    launch_on_bands(device, "average_cells", kernels::average_cells, inputs[1].shape,
                    runtime::Arguments(inputs[0], inputs[1], graph::size_of(inputs[1].shape), most, means));
    return means;
  };
  std::vector<Image> channels = split(page);
  for (Image& channel : channels)
    channel = graph::make_image("average_cells", cells, task, {graph::with_slack(channel), odds});
  return channels.size() == 1 ? channels[0] : merge(channels);
}

}  // namespace pixkiln::page
