// What all subcommands share: the device, messages on standard error, and Ctrl-C.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "pixkiln/jobs.hpp"
#include "pixkiln/limits.hpp"
#include "small_jobs.hpp"

namespace pixkiln::cli {

constexpr int exit_failed = 1;
constexpr int exit_wrong_call = 2;

struct CommonFlags {
  std::string device;
  bool verbose = false;
  bool quiet = false;
  bool no_cache = false;
  bool show_source = false;
  Limits limits;

  [[nodiscard]] ContextOptions context_options() const { return {.device = device, .disk_cache = !no_cache}; }
};

using Job = std::function<JobReport(const Context&, const JobControl&)>;

/// Runs the job with progress counted in `items`, and returns the exit status. After a signal the job
/// clears up, and the process then dies of that signal. A small job runs natively, unless a device was named.
int run_job(const CommonFlags& flags, std::string_view items, const std::optional<JobSize>& size,
            const Job& job);

/// With the context's own reason, unless another is given.
void print_device(const Context& context, std::string_view other_reason = {});

}  // namespace pixkiln::cli
