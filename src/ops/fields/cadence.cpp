#include "ops/fields/cadence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pixkiln::fields {
namespace {

constexpr int cycle = 5;
constexpr int video_state = 2 * cycle;

// One plain contradiction costs 1, and taking a cycle of film for video costs 4.
constexpr double edit_cost = 1.5;
constexpr double change_of_kind_cost = 2.5;
// Without evidence nothing is dropped.
constexpr double film_start_cost = 1.5;
// A field that changes by more than this never counts as noise.
constexpr double most_noise = 24;

Verdict verdict_of(int state) {
  return {state == video_state ? Phase::video : static_cast<Phase>(state % cycle), state < cycle};
}

int state_before(int state) {
  return state == video_state ? state : state - state % cycle + (state + cycle - 1) % cycle;
}

double break_cost(int from, int to) {
  return (from == video_state) != (to == video_state) ? change_of_kind_cost : edit_cost;
}

// From 0 to 1: how plainly the field stands still while the other moves.
double repetition(const Succession& seen, int field) {
  constexpr double least_change = 0.1;
  const double ratio = (seen.change.at(1 - field) + least_change) / (seen.change.at(field) + least_change);
  return std::clamp(std::log2(ratio / 1.5), seen.repeats_in_noise.at(field), 1.0);
}

// From 0 to 1: how plainly a change is more than noise.
double movement(double change, double noise) {
  const double excess = std::max(change - noise - std::min(noise, 4.0), 0.0);
  return excess / (excess + 1);
}

// How much of what was seen a state denies or leaves unexplained.
double contradiction(const Succession& seen, const Verdict& claim, double noise, double chance) {
  const int first = claim.top_first ? 0 : 1;
  double cost = 0;
  for (int field = 0; field < 2; ++field) {
    const bool repeats = claim.phase == (field == first ? Phase::bc : Phase::dd);
    const double repeated = repetition(seen, field);
    // Some phase always explains a few chance repetitions, and must not gain by that.
    cost += repeats ? (1 - repeated) * movement(seen.change.at(field), noise) + 2 * chance : repeated;
  }
  const bool mixed = claim.phase == Phase::bc || claim.phase == Phase::cd;
  if (!mixed) return cost + std::ranges::max(seen.fits_previous);
  // Coding noise alone makes a still frame's own fields fit best, and much of it makes any frame's.
  return cost +
         trust_in_fit(noise) * seen.fits_own.at(first) * movement(std::ranges::max(seen.change), noise);
}

}  // namespace

double trust_in_fit(double noise) {
  return std::clamp(2 - noise / 3, 0.0, 1.0);
}

void CadenceTracker::add(const std::optional<Succession>& succession) {
  Origins& origins = origins_.emplace_back();
  if (!succession) {
    origins.fill(video_state);
    costs_.fill(film_start_cost);
    costs_[video_state] = 0;
    return;
  }
  for (int field = 0; field < 2; ++field) {
    chance_ += (repetition(*succession, field) - chance_) / 10;
    if (succession->is_still || repetition(*succession, field) == 1) {
      noise_readings_ = std::min(noise_readings_ + 1, 4);
      noise_ += (std::min(succession->change.at(field), most_noise) - noise_) / noise_readings_;
    }
  }
  // After a break a frame has nothing to do with the one before, as in video, and least of all repeats it.
  const double unrelated = contradiction(*succession, {}, noise_, chance_) + repetition(*succession, 0) +
                           repetition(*succession, 1);
  std::array<double, states> next{};
  for (int state = 0; state < states; ++state) {
    origins.at(state) = state_before(state);
    next.at(state) =
        costs_.at(origins.at(state)) + contradiction(*succession, verdict_of(state), noise_, chance_);
    for (int origin = 0; origin < states; ++origin) {
      const double cost = costs_.at(origin) + unrelated + break_cost(origin, state);
      if (origin == state_before(state) || cost >= next.at(state)) continue;
      next.at(state) = cost;
      origins.at(state) = origin;
    }
  }
  const double least = std::ranges::min(next);
  std::ranges::transform(next, costs_.begin(), [least](double cost) { return cost - least; });
}

int CadenceTracker::cheapest() const {
  return static_cast<int>(std::ranges::min_element(costs_) - costs_.begin());
}

int CadenceTracker::root_of(int state) const {
  for (std::size_t frame = origins_.size() - 1; frame > 0; --frame) state = origins_[frame].at(state);
  return state;
}

bool CadenceTracker::is_settled() const {
  const int best = cheapest();
  const int root = root_of(best);
  for (int state = 0; state < states; ++state) {
    if (costs_.at(state) < break_cost(best, state) && root_of(state) != root) return false;
  }
  return true;
}

std::vector<Verdict> CadenceTracker::best_path() const {
  std::vector<Verdict> path(origins_.size());
  int state = cheapest();
  for (std::size_t frame = path.size(); frame-- > 0;) {
    path[frame] = verdict_of(state);
    path[frame].continues = origins_[frame].at(state) == state_before(state);
    state = origins_[frame].at(state);
  }
  return path;
}

Verdict CadenceTracker::take() {
  const Verdict verdict = best_path().front();
  const int root = root_of(cheapest());
  for (int state = 0; state < states; ++state) {
    if (root_of(state) != root) costs_.at(state) = std::numeric_limits<double>::infinity();
  }
  origins_.pop_front();
  return verdict;
}

}  // namespace pixkiln::fields
