#include <algorithm>

#include "base/stopwatch.hpp"
#include "bench/cases.hpp"

namespace pixkiln::bench {

double median_milliseconds(const std::function<void(std::size_t)>& start,
                           const std::function<void()>& finish) {
  constexpr double batch_seconds = 0.05;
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
  const double milliseconds = median_milliseconds(workload.start, [&] { context.finish(); });
  return {milliseconds, static_cast<double>(workload.bytes) / milliseconds / 1e6,
          context.statistics().program_seconds - compiled_before};
}

}  // namespace pixkiln::bench
