#include "runtime/device.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "runtime/card.hpp"

namespace pixkiln::runtime {
namespace {

thread_local const Rehearsal* rehearsal = nullptr;
thread_local int fitting_group_size = std::numeric_limits<int>::max();

}  // namespace

Rehearsal::Rehearsal(std::function<void(const Launch&)> report) : report_(std::move(report)) {
  rehearsal = this;
}

Rehearsal::~Rehearsal() {
  rehearsal = nullptr;
}

const Rehearsal* Rehearsal::current() {
  return rehearsal;
}

void in_fitting_groups(const std::function<void()>& launches) {
  struct Restore {
    int before = fitting_group_size;
    ~Restore() { fitting_group_size = before; }
  } const restore;
  for (;;) {
    try {
      return launches();
    } catch (const GroupTooLarge& refusal) {
      const auto fitting = static_cast<int>(std::bit_floor<unsigned>(refusal.limit));
      // The caller's own kernel, in groups of the caller's choice.
      if (fitting >= fitting_group_size || fitting < 1) throw;
      fitting_group_size = fitting;
    }
  }
}

Device::Device(const ContextOptions& options, const TestSettings& settings)
    : Device(open_device(options, settings), options, settings) {}

Device::Device(OpenedDevice opened, const ContextOptions& options, const TestSettings& settings)
    : choice_(std::move(opened.choice)),
      fallback_(std::move(opened.fallback)),
      backend_(std::move(opened.backend)),
      is_native_(backend_->is_native()),
      schedule_(options.schedule),
      limits_(backend_->limits()),
      fuses_(settings.fusion),
      on_launch_(options.on_launch) {
  if (settings.hide_doubles) choice_.device.doubles = false;
  if (settings.max_group_size > 0) limits_.group_size = std::min(limits_.group_size, settings.max_group_size);
  if (schedule_ == Schedule::automatic || is_native_)
    schedule_ = choice_.device.type == DeviceType::cpu ? Schedule::cpu : Schedule::gpu;
}

const DeviceChoice& Device::listed_choice() {
  if (!is_native_) return choice_;
  std::call_once(listing_, [&] {
    listed_choice_ = choice_;
    listed_choice_.device.index = list_platforms().back().devices.at(0).index;
  });
  return listed_choice_;
}

Limits Device::limits() const {
  Limits limits = limits_;
  limits.group_size = std::min(limits.group_size, fitting_group_size);
  return limits;
}

Statistics Device::statistics() const {
  Statistics statistics{.buffers_created = backend_->pool().buffers_created()};
  backend_->add_to(statistics);
  return statistics;
}

void Device::check_process() const {
  if (!is_native_) refuse_forked_child();
}

void Device::launch(const Program& program, Grid grid, const Arguments& arguments) {
  const auto described = [&] { return Launch{program.summary(), [&] { return program.source(); }}; };
  if (rehearsal != nullptr) return rehearsal->report(described());
  if (on_launch_) on_launch_(described());
  backend_->launch(program, grid, arguments);
}

void Device::release_spares() {
  release_card_memory(*this);
  const std::scoped_lock lock(memory_mutex_);
  memory_.clear();
  backend_->pool().release_idle();
}

std::shared_ptr<const void> Device::remembered(const std::string& key,
                                               const std::function<std::shared_ptr<const void>()>& make) {
  constexpr std::size_t most_remembered = 64;
  {
    const std::scoped_lock lock(memory_mutex_);
    if (const auto known = memory_.find(key); known != memory_.end()) return known->second;
  }
  // Not under the lock: the pictures of a batch each need a table of their own.
  std::shared_ptr<const void> made = make();
  const std::scoped_lock lock(memory_mutex_);
  if (memory_.size() >= most_remembered) memory_.clear();
  return memory_.emplace(key, std::move(made)).first->second;
}

}  // namespace pixkiln::runtime
