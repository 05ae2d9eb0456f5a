// The standard workloads, through the public functions.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pixkiln/context.hpp"

namespace pixkiln::bench {

struct Workload {
  /// Starts the work once. The number of the call picks among inputs that together exceed any cache.
  std::function<void(std::size_t call)> start;
  /// Of the input and output of one call.
  std::size_t bytes = 0;
};

struct Case {
  std::string_view name;
  std::string_view workload;
  /// Puts the inputs on the device, and throws unless the result equals the plain reference's.
  Workload (*prepare)(const Context&);
};

/// All of them if `names` is empty. Throws ArgumentError for an unknown name.
std::vector<Case> select_cases(const std::vector<std::string>& names);

struct Timing {
  /// The median over batches of calls, each batch timed up to the queue's finish.
  double milliseconds = 0;
  double gigabytes_per_second = 0;
  double compile_seconds = 0;
};

/// For any function: `finish` waits for the work that `start` began.
double median_milliseconds(const std::function<void(std::size_t)>& start,
                           const std::function<void()>& finish);

Timing measure(const Case& chosen, const Context& context);

}  // namespace pixkiln::bench
