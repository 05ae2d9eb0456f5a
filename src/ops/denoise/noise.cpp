#include "ops/denoise/noise.hpp"

#include <cmath>
#include <numbers>

#include "base/layout.hpp"
#include "ops/denoise/blocks.cl.hpp"
#include "ops/denoise/survey_noise.cl.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::denoising {
namespace {

// As survey_noise.cl stores them.
struct BlockNoise {
  int fine;
  int to_next;
  int clipped;
};

constexpr int block_samples = block_side * block_side;

// The blocks of one plane that are looked at, and where their sums lie among those of all planes.
struct Survey {
  graph::Int2 blocks{};
  int step = 1;
  int first = 0;

  Survey(const Shape& shape, int its_first) : first(its_first) {
    // More would cost the host time, and change no result.
    constexpr double enough_blocks = 1000;
    step = std::max(
        static_cast<int>(std::sqrt(1.0 * shape.width * shape.height / block_samples / enough_blocks)), 1);
    blocks = {divide_up(std::max(shape.width / block_side, 1), step),
              divide_up(std::max(shape.height / block_side, 1), step)};
  }

  [[nodiscard]] int count() const { return blocks[0] * blocks[1]; }
};

// Of the blocks that are not clipped in luma, or of all if hardly any are left.
std::vector<BlockNoise> telling_blocks(std::span<const BlockNoise> sums, const Survey& plane,
                                       const Survey& luma) {
  std::vector<BlockNoise> blocks;
  for (int i = 0; i < plane.count(); ++i) {
    const auto in_luma = [&](int place, std::size_t axis) {
      return (2 * place + 1) * luma.blocks.at(axis) / (2 * plane.blocks.at(axis));
    };
    const int twin = in_luma(i / plane.blocks[0], 1) * luma.blocks[0] + in_luma(i % plane.blocks[0], 0);
    if (sums[twin].clipped < block_samples / 8) blocks.push_back(sums[plane.first + i]);
  }
  if (10 * std::ssize(blocks) > plane.count()) return blocks;
  return {sums.begin() + plane.first, sums.begin() + plane.first + plane.count()};
}

Noise noise_of(std::vector<BlockNoise> blocks) {
  // From a sum of magnitudes to the standard deviation of a normal distribution.
  const auto deviation = [&](int BlockNoise::*sum, double share) {
    const auto chosen =
        blocks.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(blocks.size()));
    std::ranges::nth_element(blocks, chosen, {}, sum);
    return (*chosen).*sum * std::sqrt(std::numbers::pi / 2) / block_samples;
  };
  // In pure noise, chance puts the block at this rank so far below the mean.
  constexpr double calm_share = 0.2;
  constexpr double calm_bias = 0.95;
  const auto between_frames = [&](double share) {
    return deviation(&BlockNoise::to_next, share) / std::numbers::sqrt2 / calm_bias;
  };
  return {deviation(&BlockNoise::fine, calm_share) / calm_bias, between_frames(calm_share),
          between_frames(0.5)};
}

}  // namespace

std::vector<Noise> measure_noise(const std::vector<Likenesses>& planes, bool full_range) {
  std::vector<Image> images;
  std::vector<Survey> surveys;
  int count = 0;
  for (const Likenesses& plane : planes) {
    images.insert(images.end(), {plane.current, plane.next.value_or(plane.current)});
    count += surveys.emplace_back(plane.current.shape(), count).count();
  }
  constexpr int level = 1 << (working_bits - 8);
  const graph::Int2 limits =
      full_range ? graph::Int2{level, 254 * level} : graph::Int2{17 * level, 235 * level};
  const auto survey_all = [&](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const runtime::BufferPtr results = device.allocate(count * sizeof(BlockNoise));
    graph::Spans spans = graph::spans_for(device, block_side);
    // There are few blocks, so small groups spread them over more of a GPU.
    spans.most_items = 32;
    for (std::size_t i = 0; i < surveys.size(); ++i) {
      const auto& [blocks, step, first] = surveys[i];
      device.launch(
          start_working_program(device, "survey_noise", spans)
              .add(kernels::blocks)
              .add(kernels::survey_noise),
          graph::span_grid(device, spans, {block_side * blocks[0], blocks[1]}),
          runtime::Arguments(inputs[2 * i], inputs[2 * i + 1], blocks, step, limits, results, first));
    }
    return runtime::fetch<BlockNoise>(device, results, count);
  };
  const std::vector<BlockNoise> sums = graph::measure(images, survey_all);
  std::vector<Noise> noises;
  noises.reserve(surveys.size());
  for (const Survey& survey : surveys) noises.push_back(noise_of(telling_blocks(sums, survey, surveys[0])));
  return noises;
}

}  // namespace pixkiln::denoising
