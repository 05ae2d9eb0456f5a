// The workloads, through the public functions: the standard ones, and variations that would show a cliff.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pixkiln/context.hpp"

namespace pixkiln::bench {

struct Workload {
  /// Starts the work once. The number of the call picks among inputs that together exceed any cache.
  std::function<void(std::size_t call)> start;
  /// Of the input and output of one call.
  std::size_t bytes = 0;
  /// Of one call's filters, where their number varies.
  double taps = 0;
  /// One call does so many, and the time and `bytes` are those of one.
  std::size_t items = 1;
};

/// What a variation may cost.
struct Bound {
  /// The case that it varies, and how many times as much as there a byte or a tap may cost.
  std::string like{};
  double ratio = 0;
  /// For a picture so small that a call is all there is to time.
  double gpu_milliseconds = 0;
};

struct Case {
  std::string name;
  std::string workload;
  /// Puts the inputs on the device, and throws unless the result equals the plain reference's.
  std::function<Workload(const Context&)> prepare;
  Bound bound{};
};

/// The standard ones if `names` is empty, and every one for "all". Throws ArgumentError for an unknown name.
std::vector<Case> select_cases(const std::vector<std::string>& names);

struct Timing {
  /// The median over batches of calls, each batch timed up to the queue's finish.
  double milliseconds = 0;
  double bytes_per_second = 0;
  double taps_per_second = 0;
  double compile_seconds = 0;
};

/// For any function: `finish` waits for the work that `start` began.
double median_milliseconds(const std::function<void(std::size_t)>& start,
                           const std::function<void()>& finish);

Timing measure(const Case& chosen, const Context& context);

struct Result {
  Timing timing;
  /// The time, over what `copy` takes for as many bytes.
  double ratio_to_copy = 0;
  /// The cost of a byte or a tap, whichever grew less, over that in the case that this one varies.
  std::optional<double> cost_ratio;
};

/// Times each case once, and with it those that it is compared with.
class Comparison {
 public:
  explicit Comparison(Context context) : context_(std::move(context)) {}

  Result run(const Case& chosen);

 private:
  const Timing& timing_of(const Case& chosen);

  Context context_;
  std::map<std::string, Timing> timings_;
};

}  // namespace pixkiln::bench
