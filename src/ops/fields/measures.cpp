#include "ops/fields/measures.hpp"

#include <deque>

#include "base/frame_layout.hpp"
#include "base/layout.hpp"
#include "graph/node.hpp"
#include "ops/fields/block_sums.cl.hpp"
#include "ops/fields/missing_rows.cl.hpp"
#include "runtime/transfers.hpp"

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

template <typename Sums>
class BlockSums {
 public:
  BlockSums(const Neighbourhood& frames, std::size_t plane) {
    const Image& image = frames.current.planes()[plane];
    const runtime::DevicePtr& device = image.node()->device;
    const graph::Spans spans = graph::spans_for(*device, block_side);
    runtime::Arguments arguments;
    for (const Frame* frame : {&frames.previous, &frames.current, &frames.next}) {
      graph::require_device("deinterlace", *device, {frame->planes()[plane]});
      arguments.add(graph::evaluate(graph::with_slack(frame->planes()[plane])));
    }
    const int block_rows = divide_up(image.height(), block_side);
    count_ = static_cast<std::size_t>(divide_up(image.width(), block_side)) * block_rows;
    const runtime::BufferPtr results = device->allocate(count_ * sizeof(Sums));
    runtime::Program program = graph::start_program(*device, "block_sums", spans);
    program.define("SAMPLE", graph::cl_type(image.type()))
        .define("WORK", spans.on_cpu() && image.type() == Sample::u8 ? "short" : "int")
        .define("FINDS_COMBS", std::is_same_v<Sums, CombSums> ? 1 : 0)
        .define("MEASURES", static_cast<int>(sizeof(Sums) / sizeof(std::int32_t)))
        .define("ALIGNED", 0)
        .add(kernels::missing_rows)
        .add(kernels::block_sums);
    device->launch(program,
                   spans.on_cpu() ? graph::strip_grid(*device, image.shape())
                                  : graph::span_grid(*device, spans, {image.width(), block_rows}),
                   arguments.add(graph::size_of(image.shape()), results));
    receiver_.emplace(device, results, 0, count_ * sizeof(Sums));
  }

  [[nodiscard]] std::span<const Sums> blocks() const {
    return {reinterpret_cast<const Sums*>(receiver_->host()), count_};
  }

 private:
  std::size_t count_ = 0;
  std::optional<runtime::Receiver> receiver_;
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
  std::deque<BlockSums<SuccessionSums>> planes;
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
