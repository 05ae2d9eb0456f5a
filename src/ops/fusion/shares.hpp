// How much of each pixel goes to each shot. That is known only when all shots have been weighed, so each is
// seen twice.
#pragma once

#include "ops/fusion/criteria.hpp"
#include "ops/fusion/shot.hpp"
#include "ops/fusion/stack.hpp"

namespace pixkiln::fusion {

struct NumberedShot {
  int number = 0;
  graph::Surface planes{};
  /// False if it is known to fill the canvas.
  bool has_own_gaps = false;
};

class Shares {
 public:
  /// `stack` must outlive this.
  Shares(Canvas canvas, const ShotFusionOptions& options, const Stack& stack);

  /// For each shot, starting with number 0.
  void weigh(const NumberedShot& shot);
  /// After all were weighed. It lasts until the next call.
  const graph::Surface& of(const NumberedShot& shot);
  /// The greatest alpha of all shots, if the canvas has gaps.
  [[nodiscard]] const graph::Surface& alphas() const { return alphas_; }

 private:
  /// As in weigh_shot.cl.
  enum class Task { add, choose, divide, claim };
  /// What the kernel does not measure itself.
  struct Measured {
    std::optional<Image> greys{};
    std::optional<Image> more{};
  };

  [[nodiscard]] Measured measure(const NumberedShot& shot) const;
  void launch(Task task, int number, const graph::Surface& shot, const Measured& measured,
              const graph::Surface& totals) const;

  Canvas canvas_;
  Criteria criteria_;
  bool by_focus_;
  bool is_hard_;
  const Stack& stack_;
  graph::Surface totals_;
  graph::Surface shares_;
  graph::Surface winners_;
  graph::Surface alphas_;
};

}  // namespace pixkiln::fusion
