#include "ops/page/paper.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "ops/page/cells.cl.hpp"
#include "ops/page/divide_paper.cl.hpp"
#include "ops/page/reduce_cells.cl.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/morphology.hpp"
#include "pixkiln/page.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln {
namespace page {
namespace {

constexpr int cells_per_mark = 9;

// Scanners and programs store 8 to 12 bits in the low ones of 16, of which the high byte shows little or
// nothing.
Image in_high_bits(const Image& wide) {
  constexpr int most_low_bits = 12;
  const int used = static_cast<int>(std::bit_width(static_cast<unsigned>(std::ranges::max(max(wide)))));
  if (used > most_low_bits) return wide;
  return convert(wide, {.to = Sample::u16, .scale = std::exp2(16 - std::max(used, 8))});
}
constexpr int coarse_shift = 4;

enum class CellValue { mean, least };

Image reduce_cells(const Image& image, int shift, CellValue value, bool inverted = false) {
  const Shape shape = cells_of(image.shape(), shift);
  const auto task = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    graph::Surface cells = graph::allocate(device, shape);
    launch_on_bands(device, "reduce_cells", {kernels::reduce_cells}, inputs[0].shape, shift,
                    runtime::Arguments(inputs[0], graph::size_of(inputs[0].shape), shift, value,
                                       static_cast<std::uint8_t>(inverted ? 255 : 0), cells));
    return cells;
  };
  return graph::make_image("reduce_cells", shape, graph::Task(task), {image});
}

Brick square_of(int side) {
  return {side | 1, side | 1};
}

// A closing is the paper's upper envelope. On a dark plane, it leaves even a narrow margin as it is. The
// erosion keeps the bright side of a shadow's edge from being interpolated into the dark one, where it would
// draw a line.
Image near_paper(const Image& cells, int side) {
  return erode(close_safe(cells, square_of(side)), square_of(5));
}

// Under headlines, bars and pictures, of up to half the page.
Image far_paper(const Image& near) {
  constexpr int least_side = 7;
  const Image coarse = reduce_cells(near, coarse_shift, CellValue::least);
  return close_safe(coarse, square_of(std::max(least_side, std::min(coarse.width(), coarse.height()) / 2)));
}

}  // namespace

Image in_grey(const Image& image) {
  const Image opaque = over_white(image);
  return graph::with_slack(grey(eight_bit(image.type() == Sample::u16 ? in_high_bits(opaque) : opaque)));
}

Counts::Counts(const Download& histogram) {
  std::copy_n(histogram.pixels().row<std::int32_t>(0), counts_.size(), counts_.begin());
}

double Counts::between(int low, int high) const {
  const int first = std::clamp(low, 0, 256);
  return std::accumulate(counts_.begin() + first, counts_.begin() + std::clamp(high + 1, first, 256), 0.0);
}

double Counts::mean(int high) const {
  double total = 0;
  for (int value = 0; value <= high; ++value) total += static_cast<double>(value) * counts_.at(value);
  return total / std::max(between(0, high), 1.0);
}

int Counts::quantile(double share) const {
  double left = share * between(0, 255);
  int value = 0;
  while (value < 255 && (left -= counts_.at(value)) > 0) ++value;
  return value;
}

int cell_shift(double pixels) {
  return std::ilogb(std::clamp(pixels, 2.0, 16.0));
}

Shape cells_of(const Shape& shape, int shift) {
  return with_size(shape, divide_up(shape.width, 1 << shift), divide_up(shape.height, 1 << shift));
}

void launch_on_bands(runtime::Device& device, std::string_view kernel,
                     std::initializer_list<std::string_view> texts, const Shape& shape, int shift,
                     const runtime::Arguments& arguments) {
  const graph::Spans spans = graph::spans_for(device, widest_span);
  runtime::Program program = graph::start_program(device, kernel, spans);
  program.add(kernels::cells);
  for (const std::string_view& text : texts) program.add(text);
  device.launch(program, graph::span_grid(device, spans, {shape.width, cells_of(shape, shift).height}),
                arguments);
}

Cells::Cells(Image its_page, int size, bool is_inverted)
    : page(std::move(its_page)),
      inverted(is_inverted),
      shift(cell_shift(1.0 * size / cells_per_mark)),
      mark(size >> shift),
      means(reduce_cells(page, shift, CellValue::mean, inverted)),
      counts(histogram(means)) {}

// Spreading the ink changes a page more than spreading its ground does.
bool has_light_ink(const Cells& cells) {
  const Download brightened(histogram(dilate(cells.means, square_of(cells.mark))));
  const Download darkened(histogram(erode(cells.means, square_of(cells.mark))));
  const Counts counts(cells.counts);
  const double by_light = Counts(brightened).mean() - counts.mean();
  const double by_dark = counts.mean() - Counts(darkened).mean();
  return counts.quantile(0.5) < 128 ? by_light >= 1.02 * by_dark : by_light > 1.5 * by_dark;
}

Paper::Paper(const Cells& cells)
    : page_(cells.page),
      shift_(cells.shift),
      inverted_(cells.inverted),
      near_(near_paper(cells.means, cells.mark)),
      far_(far_paper(near_)),
      means_(reduce_cells(cells.means, coarse_shift, CellValue::mean)),
      dimmest_(std::max(0.4F * static_cast<float>(Counts(cells.counts).quantile(0.9)), 1.0F)) {}

Image Paper::divide(double white, int smoothing) const {
  const runtime::Arguments settings(graph::size_of(page_.shape()), shift_, inverted_ ? 1 : 0, smoothing,
                                    static_cast<float>(white), dimmest_);
  const auto task = [settings, shift = shift_](runtime::Device& device,
                                               std::span<const graph::Surface> inputs) {
    graph::Surface target = graph::allocate(device, inputs[0].shape);
    launch_on_bands(device, "divide_paper", {kernels::divide_paper}, target.shape, shift,
                    runtime::Arguments(inputs[0], inputs[1], inputs[2], inputs[3], settings, target));
    return target;
  };
  return graph::make_image("flatten", page_.shape(), graph::Task(task), {page_, near_, far_, means_});
}

}  // namespace page

PIXKILN_OPERATION(flatten, FlattenOptions) {
  declare.help("Even out a page's light, and whiten its paper.");
  declare.input("image", any_type);
  declare.number("size", &FlattenOptions::size, "The widest mark that is not shading, unless nearly black", 4,
                 4096);
  declare.number("white", &FlattenOptions::white, "The share of the paper's brightness that becomes white",
                 0.1, 1);
  declare.example("size=12");
  declare.calls(flatten);
}

Image flatten(const Image& image, const FlattenOptions& options) {
  flatten_declaration().check(image, options);
  std::vector<Image> channels = split(eight_bit(over_white(image)));
  const auto divide_by_paper = [options](const std::vector<Image>& page) {
    return page::Paper({graph::with_slack(page[0]), options.size}).divide(255 / options.white);
  };
  for (Image& channel : channels)
    channel = graph::make_later("flatten", channel.shape(), {channel}, divide_by_paper);
  return channels.size() == 1 ? channels[0] : merge(channels);
}

}  // namespace pixkiln
