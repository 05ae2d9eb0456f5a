#include "ops/fields/measures.hpp"

#include <cmath>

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

// What one plane's blocks add up to.
struct Combing {
  double own = 0;
  // How much worse than the frame's own each weave with a neighbour is. With the top field first, the first
  // and the last are a field apart, like the frame's own, and the other two are three.
  std::array<double, 4> excess{};
  bool faint_teeth = false;
  bool clear_teeth = false;
  bool plain_teeth = false;

  Combing(const Neighbourhood& frames, std::size_t plane) {
    const double level = comb_gain * level_sum(frames.current);
    const BlockSums<CombSums> sums(frames, plane);
    for (const CombSums& block : sums.blocks()) {
      // Noise and fine detail have a few teeth among much else. And the fields of a progressive picture that
      // moves fit each other far better than any neighbour's.
      const int nearest = std::ranges::min(block.with_neighbours);
      plain_teeth = plain_teeth || (block.moving_teeth > 3 * level && block.moving_teeth > 0.45 * block.own &&
                                    block.own > 0.75 * nearest);
      if (block.own > 0.6 * nearest) {
        faint_teeth = faint_teeth || block.moving_teeth > 0.1 * level;
        clear_teeth = clear_teeth || block.moving_teeth > std::max(level, 0.35 * block.own);
      }
      own += block.own;
      for (std::size_t i = 0; i < excess.size(); ++i) excess.at(i) += block.with_neighbours.at(i) - block.own;
    }
  }

  // Fainter combing shows over the whole frame, since the two weaves with an interlaced neighbour differ.
  // With a progressive neighbour both are a frame apart.
  [[nodiscard]] bool is_combed(bool expected) const {
    const auto is_lopsided = [&](double one, double other) {
      return std::min(one, other) < (expected ? 0.75 : 0.48) * std::max(one, other) - 0.002 * own;
    };
    const bool before = is_lopsided(excess[0], excess[1]);
    const bool after = is_lopsided(excess[2], excess[3]);
    return plain_teeth || (faint_teeth && before && after) || (clear_teeth && (before || after));
  }
};

// Of luma, unless only a plane of chroma plainly shows combing: colours that are equally bright can move too.
Combing find_combing(const Neighbourhood& frames, bool expected) {
  const Combing luma(frames, 0);
  if (luma.is_combed(expected)) return luma;
  for (std::size_t plane = 1; plane < frames.current.planes().size(); ++plane) {
    if (const Combing chroma(frames, plane); chroma.plain_teeth) return chroma;
  }
  return luma;
}

// Noise changes all blocks about alike, and motion does not.
bool changes_evenly(std::span<const SuccessionSums> blocks, std::size_t field) {
  std::vector<int> changes(blocks.size());
  std::ranges::transform(blocks, changes.begin(), [&](const auto& block) { return block.change.at(field); });
  const auto upper_quartile = changes.begin() + 3 * std::ssize(changes) / 4;
  std::ranges::nth_element(changes, upper_quartile);
  return std::ranges::max(changes) <= 2.2 * *upper_quartile;
}

void look_through_noise(std::span<const SuccessionSums> blocks, Succession& result) {
  double lead = 0;
  double scatter = 1;
  double own = 0;
  std::array<double, 2> crossed{};
  for (const SuccessionSums& block : blocks) {
    const double difference = block.change[1] - block.change[0];
    lead += difference;
    scatter += difference * difference;
    own += block.own;
    for (std::size_t field = 0; field < 2; ++field) crossed.at(field) += block.with_previous.at(field);
  }
  // In standard deviations of what chance gives.
  const double significance = lead / std::sqrt(scatter);
  constexpr double doubtful = 3.5;
  const std::array even{changes_evenly(blocks, 0), changes_evenly(blocks, 1)};
  const auto sureness = [](double score) { return std::clamp(score / doubtful - 1, 0.0, 1.0); };
  result.repeats_in_noise = {even[0] ? sureness(significance) : 0, even[1] ? sureness(-significance) : 0};
  // A texture that moves as a whole changes evenly too, but it spoils a weave with the frame before.
  const auto [better, worse] = std::ranges::minmax(crossed);
  result.is_still = even[0] && even[1] && worse < 1.1 * better && worse < 1.6 * own;
}

}  // namespace

bool is_combed(const Neighbourhood& frames, bool expected) {
  return find_combing(frames, expected).is_combed(expected);
}

FieldSigns measure_fields(const Neighbourhood& frames) {
  const Combing combing = find_combing(frames, false);
  const auto& [a, b, c, d] = combing.excess;
  // Noise alone moves the sums by this share.
  const double noise = 0.01 * combing.own + comb_gain * level_sum(frames.current);
  const double order = (b + c - a - d) / (std::abs(a) + std::abs(b) + std::abs(c) + std::abs(d) + 4 * noise);
  const double least = std::max(std::ranges::min(combing.excess), 0.0);
  const double evenness = least / (std::max(std::ranges::max(combing.excess), 0.0) + noise);
  // Stripes that flicker can pass for teeth, but they have no field order.
  const double ordered = std::clamp(3 * std::abs(order) - 0.5, 0.0, 1.0);
  if (combing.is_combed(false)) return {.interlaced = std::max(ordered, 0.3), .top_first = order};
  return {.interlaced = ordered / 2,
          .progressive = std::min(2 * evenness, 1.0) * (1 - ordered),
          .top_first = order * ordered};
}

Succession measure_succession(const Frame& previous, const Frame& current) {
  std::vector<BlockSums<SuccessionSums>> planes;
  while (planes.size() < current.planes().size())
    planes.emplace_back(Neighbourhood{previous, current, current}, planes.size());
  const double level = level_sum(current);
  Succession result;
  look_through_noise(planes[0].blocks(), result);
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
