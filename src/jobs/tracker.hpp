#pragma once

#include <atomic>
#include <mutex>

#include "base/stopwatch.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/jobs.hpp"

namespace pixkiln::jobs {

/// A running job's progress, cancellation and time per stage. Thread-safe.
class Tracker {
 public:
  enum Stage { driver, decode, device, encode };

  explicit Tracker(const JobControl& control) : control_(control) {}

  /// Throws Cancelled before the work, and instead of an error that the cancelling signal caused.
  template <typename Work>
  auto timed(Stage stage, Work work) {
    check_cancelled();
    const Timer timer{*this, stage};
    try {
      return work();
    } catch (const FileError&) {
      check_cancelled();
      throw;
    }
  }

  /// Call it before the first use of the device, so that the driver's start does not count as work.
  void await_driver(const Context& context) {
    const std::string fallback = timed(driver, [&] { return context.fallback(); });
    if (!fallback.empty() && !told_of_fallback_.exchange(true)) notice(fallback);
  }

  void count_item(std::int64_t total) {
    const std::scoped_lock lock(mutex_);
    ++report_.items;
    if (control_.progress) control_.progress(report_.items, total);
  }

  void notice(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    if (control_.notice) control_.notice(message);
  }

  void add_failure(std::string message) {
    const std::scoped_lock lock(mutex_);
    report_.failures.push_back(std::move(message));
  }

  [[nodiscard]] bool is_cancelled() const { return control_.cancelled && control_.cancelled(); }

  /// Once all threads are done.
  [[nodiscard]] const JobReport& report() const { return report_; }

 private:
  struct Timer {
    Tracker& tracker;
    Stage stage;
    Stopwatch stopwatch{};

    ~Timer() {
      const std::scoped_lock lock(tracker.mutex_);
      tracker.report_.stages[stage].seconds += stopwatch.seconds();
    }
  };

  void check_cancelled() const {
    if (is_cancelled()) throw Cancelled();
  }

  const JobControl& control_;
  std::atomic<bool> told_of_fallback_ = false;
  std::mutex mutex_;
  JobReport report_{.stages = {{"waiting for the driver"}, {"decode"}, {"device"}, {"encode"}}};
};

}  // namespace pixkiln::jobs
