// Multi-band blending (Burt and Adelson) of shots that arrive one after the other.
#pragma once

#include "ops/fusion/shot.hpp"

namespace pixkiln::fusion {

/// How many levels `wanted` stands for.
int count_levels(const Shape& shape, std::optional<int> wanted);

class BandSums {
 public:
  BandSums(Canvas canvas, int levels);

  /// The `shares` of all shots add up to a whole one wherever `alphas`, their greatest alpha, is not 0.
  /// Adding a shot takes both calls. It may be freed between them, before the coarser levels take memory.
  void add_finest(const graph::Surface& shot, const graph::Surface& shares, const graph::Surface& alphas);
  void add_coarser();
  /// The planes of the result, in the canvas's level type and gain. Call it once, after the last shot.
  graph::Surface collapse();

 private:
  struct Level {
    graph::Surface pixels;
    graph::Surface shares;
    graph::Surface alphas;
  };

  /// Of the pyramid, from number 1 on.
  [[nodiscard]] Level level_at(std::size_t number) const;
  void reduce(const Level& finer, float gain, const graph::Surface& planes) const;
  void add_band(std::size_t number, const Level& level) const;
  [[nodiscard]] runtime::Program start_expanding(std::string_view kernel, Sample pixel) const;

  Canvas canvas_;
  graph::Int2 wraps_;
  std::vector<graph::Surface> sums_;
  /// Of the shot that is being added, from half its size down.
  std::vector<graph::Surface> pyramid_;
  bool is_empty_ = true;
};

}  // namespace pixkiln::fusion
