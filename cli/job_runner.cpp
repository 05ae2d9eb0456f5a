#include "job_runner.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "base/stopwatch.hpp"
#include "pixkiln/error.hpp"
#include "runtime/choice.hpp"
#include "runtime/device.hpp"
#include "runtime/native/backend.hpp"
#include "signals.hpp"

namespace pixkiln::cli {
namespace {

class ProgressLine {
 public:
  explicit ProgressLine(std::string_view items) : items_(items) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_at_ > 0) std::fputs("\r\033[K", stderr);
  }

  void show(std::int64_t done, std::int64_t total) {
    const double now = stopwatch_.seconds();
    if (now - shown_at_ < 0.2) return;
    shown_at_ = now;
    const double rate = static_cast<double>(done) / now;
    if (total < done || done == 0)
      return fmt::print(stderr, "\r\033[K{} {}, {:.1f} a second", done, items_, rate);
    constexpr std::int64_t bar = 20;
    const auto left = static_cast<std::int64_t>(static_cast<double>(total - done) / rate);
    fmt::print(stderr, "\r\033[K[{:<{}}] {} of {} {}, {:.1f} a second, {}:{:02} left",
               std::string(bar * done / total, '#'), bar, done, total, items_, rate, left / 60, left % 60);
  }

  void print_above(const std::string& message) const {
    fmt::print(stderr, "{}pixkiln: {}\n", shown_at_ > 0 ? "\r\033[K" : "", message);
  }

 private:
  std::string_view items_;
  Stopwatch stopwatch_;
  double shown_at_ = 0;
};

// Alike launches are counted, since a clip has the same few for every frame.
class LaunchLog {
 public:
  explicit LaunchLog(bool with_source) : with_source_(with_source) {}

  void add(const Launch& launch) {
    const std::scoped_lock lock(mutex_);
    auto known = std::find_if(counts_.begin(), counts_.end(),
                              [&](const auto& entry) { return entry.first == launch.summary; });
    if (known == counts_.end()) {
      if (with_source_) fmt::print(stderr, "// {}\n{}", launch.summary, launch.source());
      known = counts_.emplace(known, launch.summary, 0);
    }
    ++known->second;
  }

  void print() const {
    for (const auto& [summary, count] : counts_) fmt::print(stderr, "launch {} x {}\n", count, summary);
  }

 private:
  bool with_source_;
  std::mutex mutex_;
  std::vector<std::pair<std::string, std::int64_t>> counts_;
};

void print_times(const Context& context, const JobReport& report, std::string_view items, double seconds) {
  const Statistics totals = context.statistics();
  fmt::print(stderr, "kernels: {} compiled and {} from the cache in {:.3f} s; {} launches\n",
             totals.programs_compiled, totals.programs_loaded, totals.program_seconds, totals.launches);
  for (const JobReport::Stage& stage : report.stages)
    fmt::print(stderr, "{}: {:.3f} s\n", stage.name, stage.seconds);
  fmt::print(stderr, "{}: {} in {:.3f} s (stages overlap)\n", items, report.items, seconds);
}

}  // namespace

void print_device(const Context& context, std::string_view other_reason) {
  // Context::choice() would start every driver, to learn the native device's index.
  const auto& [device, reason] = context.runtime()->choice();
  fmt::print(stderr, "device: {} ({}, {}): {}\n", device.name, name(device.type), device.platform,
             other_reason.empty() ? reason : other_reason);
}

int run_job(const CommonFlags& flags, std::string_view items, const std::optional<JobSize>& size,
            const Job& job) {
  const Stopwatch stopwatch;
  // NVIDIA's driver would spend a tenth of a second making and freeing channels that a job has no use for.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  set_limits(flags.limits);
  catch_signals();
  LaunchLog launches(flags.show_source);
  ContextOptions options = flags.context_options();
  const bool skips_drivers = runtime::native::was_built() &&
                             runtime::requested_device(flags.device).empty() && size && is_small(*size);
  if (skips_drivers) options.device = "native";
  if (flags.verbose || flags.show_source)
    options.on_launch = [&](const Launch& launch) { launches.add(launch); };
  const Context context = Context::open_in_background(options);
  JobReport report;
  try {
    ProgressLine line(items);
    JobControl control{.cancelled = was_signalled};
    if (!flags.quiet && isatty(STDERR_FILENO) != 0) {
      control.progress = [&](std::int64_t done, std::int64_t total) { line.show(done, total); };
    }
    if (!flags.quiet) control.notice = [&](const std::string& message) { line.print_above(message); };
    report = job(context, control);
  } catch (...) {
    die_if_signalled();
    throw;
  }
  die_if_signalled();
  for (const std::string& failure : report.failures) fmt::print(stderr, "pixkiln: {}\n", failure);
  if (flags.verbose) {
    print_device(context, skips_drivers ? "the job is so small that no GPU was looked for" : "");
    launches.print();
    print_times(context, report, items, stopwatch.seconds());
  }
  return report.failures.empty() ? 0 : exit_failed;
}

}  // namespace pixkiln::cli
