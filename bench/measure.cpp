#include <algorithm>

#include "base/stopwatch.hpp"
#include "bench/cases.hpp"

namespace pixkiln::bench {

double median_milliseconds(const std::function<void(std::size_t)>& start,
                           const std::function<void()>& finish) {
  constexpr double batch_seconds = 0.03;
  constexpr std::size_t batches = 9;
  std::size_t call = 0;
  const auto time_batch = [&](std::size_t calls) {
    const Stopwatch stopwatch;
    for (std::size_t i = 0; i < calls; ++i) start(call++);
    finish();
    return stopwatch.seconds();
  };
  // Finding the length of a batch also warms up the clocks and the buffer pool.
  time_batch(1);
  std::size_t calls = 1;
  while (time_batch(calls) < batch_seconds) calls *= 2;
  std::vector<double> seconds(batches);
  for (double& batch : seconds) batch = time_batch(calls);
  std::sort(seconds.begin(), seconds.end());
  return 1000 * seconds[batches / 2] / static_cast<double>(calls);
}

Timing measure(const Case& chosen, const Context& context) {
  const double compiled_before = context.statistics().program_seconds;
  const Workload workload = chosen.prepare(context);
  const double milliseconds =
      median_milliseconds(workload.start, [&] { context.finish(); }) / static_cast<double>(workload.items);
  return {milliseconds, 1000 * static_cast<double>(workload.bytes) / milliseconds,
          1000 * workload.taps / milliseconds, context.statistics().program_seconds - compiled_before};
}

const Timing& Comparison::timing_of(const Case& chosen) {
  if (!timings_.contains(chosen.name)) timings_[chosen.name] = measure(chosen, context_);
  return timings_[chosen.name];
}

Result Comparison::run(const Case& chosen) {
  const Timing& copy = timing_of(select_cases({"copy"}).front());
  const Timing& own = timing_of(chosen);
  Result result{own, copy.bytes_per_second / own.bytes_per_second, {}};
  if (chosen.bound.like.empty()) return result;
  const Timing& usual = timing_of(select_cases({chosen.bound.like}).front());
  const double by_byte = usual.bytes_per_second / own.bytes_per_second;
  result.cost_ratio =
      own.taps_per_second > 0 ? std::min(by_byte, usual.taps_per_second / own.taps_per_second) : by_byte;
  return result;
}

}  // namespace pixkiln::bench
