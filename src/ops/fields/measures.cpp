#include "ops/fields/measures.hpp"

#include "base/frame_layout.hpp"
#include "base/layout.hpp"
#include "graph/node.hpp"
#include "ops/fields/block_sums.cl.hpp"
#include "ops/fields/missing_rows.cl.hpp"

namespace pixkiln::fields {
namespace {

// These two are as block_sums.cl stores them.
struct CombSums {
  int own;
  std::array<int, 4> with_neighbours;
  int moving_teeth;
};

struct SuccessionSums {
  int own;
  std::array<int, 2> with_previous;
  std::array<int, 2> change;
};

constexpr int block_side = 16;
constexpr int comb_gain = 6;

// What a block's sum is if each of its samples is one 8-bit level.
double level_sum(const Frame& frame) {
  return (block_side * block_side / 2) << (layout_of(frame.format().pixels).depth - 8);
}

// A row of Sums for each row of blocks, as i32 without padding.
template <typename Sums>
Image sum_blocks(const Neighbourhood& frames, std::size_t plane) {
  constexpr int measures = sizeof(Sums) / sizeof(std::int32_t);
  const Shape& shape = frames.current.planes()[plane].shape();
  const Shape table{divide_up(shape.width, block_side) * measures, divide_up(shape.height, block_side), 1,
                    Sample::i32};
  const graph::Task task = [shape, table](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const graph::Spans spans = graph::spans_for(device, block_side);
    graph::Surface results{device.allocate(table.row_bytes() * table.height), table, 0, table.row_bytes()};
    runtime::Program program = graph::start_program(device, "block_sums", spans);
    program.define("SAMPLE", graph::cl_type(shape.type))
        .define("WORK", spans.on_cpu() && shape.type == Sample::u8 ? "short" : "int")
        .define("FINDS_COMBS", std::is_same_v<Sums, CombSums> ? 1 : 0)
        .define("MEASURES", measures)
        .define("ALIGNED", 0)
        .add(kernels::missing_rows)
        .add(kernels::block_sums);
    device.launch(program,
                  spans.on_cpu() ? graph::strip_grid(device, shape)
                                 : graph::span_grid(device, spans, {shape.width, table.height}),
                  runtime::Arguments(inputs[0], inputs[1], inputs[2], graph::size_of(shape), results.buffer));
    return results;
  };
  std::vector<Image> inputs;
  for (const Frame* frame : {&frames.previous, &frames.current, &frames.next})
    inputs.push_back(graph::with_slack(frame->planes()[plane]));
  return graph::make_image("deinterlace", table, task, inputs);
}

template <typename Sums>
class BlockSums {
 public:
  BlockSums(const Neighbourhood& frames, std::size_t plane) : table_(sum_blocks<Sums>(frames, plane)) {}

  [[nodiscard]] std::span<const Sums> blocks() const {
    const PixelView rows = table_.pixels();
    return {rows.row<Sums>(0), rows.stride / sizeof(Sums) * rows.shape.height};
  }

 private:
  Download table_;
};

}  // namespace

bool is_combed(const Neighbourhood& frames, bool expected) {
  const double level = comb_gain * level_sum(frames.current);
  const BlockSums<CombSums> sums(frames, 0);
  double own = 0;
  std::array<double, 4> excess{};
  bool faint_teeth = false;
  bool clear_teeth = false;
  for (const CombSums& block : sums.blocks()) {
    // Noise and fine detail have a few teeth among much else. And the fields of a progressive picture that
    // moves fit each other far better than any neighbour's.
    const int nearest = std::ranges::min(block.with_neighbours);
    if (block.moving_teeth > 3 * level && block.moving_teeth > 0.45 * block.own && block.own > 0.75 * nearest)
      return true;
    if (block.own > 0.6 * nearest) {
      faint_teeth = faint_teeth || block.moving_teeth > 0.1 * level;
      clear_teeth = clear_teeth || block.moving_teeth > std::max(level, 0.35 * block.own);
    }
    own += block.own;
    for (std::size_t i = 0; i < excess.size(); ++i) excess.at(i) += block.with_neighbours.at(i) - block.own;
  }
  // Fainter combing shows over the whole frame. Of the two weaves with an interlaced neighbour, one is a
  // field apart, like the frame's own, and one is three. With a progressive neighbour both are a frame apart.
  const auto is_lopsided = [&](double one, double other) {
    return std::min(one, other) < (expected ? 0.75 : 0.48) * std::max(one, other) - 0.002 * own;
  };
  const bool before = is_lopsided(excess[0], excess[1]);
  const bool after = is_lopsided(excess[2], excess[3]);
  return (faint_teeth && before && after) || (clear_teeth && (before || after));
}

Succession measure_succession(const Frame& previous, const Frame& current) {
  std::vector<BlockSums<SuccessionSums>> planes;
  while (planes.size() < current.planes().size())
    planes.emplace_back(Neighbourhood{previous, current, current}, planes.size());
  const double level = level_sum(current);
  Succession result;
  for (int field = 0; field < 2; ++field) {
    // Detail adds to both weaves alike, and so drops out of each block's difference.
    double better = 0;
    double worse = 0;
    for (const auto& plane : planes) {
      for (const SuccessionSums& block : plane.blocks()) {
        result.change.at(field) = std::max(result.change.at(field), block.change.at(field) / level);
        const double crossed = block.with_previous.at(field);
        const double noise = level + 0.15 * std::min<double>(block.own, crossed);
        better += std::max(block.own - crossed - noise, 0.0);
        worse += std::max(crossed - block.own - noise, 0.0);
      }
    }
    const auto outweighs = [&](double one, double other) {
      return std::max((one - 3 * other) / (one + comb_gain * level), 0.0);
    };
    result.fits_previous.at(field) = outweighs(better, worse);
    result.fits_own.at(field) = outweighs(worse, better);
  }
  return result;
}

}  // namespace pixkiln::fields
