// Follows the 3:2 pattern through a clip: the cheapest path through its phases, with a price on each break.
#pragma once

#include <deque>
#include <optional>

#include "ops/fields/measures.hpp"

namespace pixkiln::fields {

/// Film frames A to D become five video frames, named here by their first and second field.
enum class Phase { aa, bb, bc, cd, dd, video };

struct Verdict {
  Phase phase = Phase::video;
  bool top_first = true;
  /// The frame before belongs to the same run of the pattern.
  bool continues = false;
};

/// From 1 to 0: how much Succession::fits_own says at this noise. Lossy coding blurs a frame's fields
/// together.
double trust_in_fit(double noise);

class CadenceTracker {
 public:
  /// For each frame; the first of a stream follows none.
  void add(const std::optional<Succession>& succession);

  /// Whether later frames can no longer change the verdict on the oldest.
  [[nodiscard]] bool is_settled() const;
  /// The likeliest verdict on each frame that is still here.
  [[nodiscard]] std::vector<Verdict> best_path() const;
  /// Commits to the oldest frame's verdict, and forgets the frame.
  Verdict take();

  /// How much a repeated field differs from its twin through lossy coding, as in Succession::change.
  [[nodiscard]] double noise() const { return noise_; }

 private:
  /// Five phases in each field order, and video.
  static constexpr int states = 11;
  using Origins = std::array<int, states>;

  [[nodiscard]] int cheapest() const;
  /// The oldest frame's state, on the best path that ends in `state`.
  [[nodiscard]] int root_of(int state) const;

  std::array<double, states> costs_{};
  /// For each frame and state, the state of the frame before on the best path there.
  std::deque<Origins> origins_;
  double noise_ = 1;
  /// How many `noise_` is the mean of.
  int noise_readings_ = 0;
  /// The share of recent fields that looked repeated.
  double chance_ = 0;
};

}  // namespace pixkiln::fields
