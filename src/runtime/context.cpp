#include "pixkiln/context.hpp"

#include "runtime/device.hpp"

namespace pixkiln {

Context::Context(const ContextOptions& options) : Context(std::make_shared<runtime::Device>(options)) {}

Context::Context(runtime::DevicePtr device) {
  std::promise<runtime::DevicePtr> opened;
  opened.set_value(std::move(device));
  device_ = opened.get_future();
}

Context Context::open_in_background(const ContextOptions& options) {
  return Context(std::async(std::launch::async, [options] {
                   return std::make_shared<runtime::Device>(options);
                 }).share());
}

const Context& Context::standard() {
  // Leaked: releasing it from a static destructor may run after the driver has gone.
  static const Context* const context = new Context(ContextOptions{});
  return *context;
}

const runtime::DevicePtr& Context::runtime() const {
  // The thread that was opening the device is not in a forked child.
  if (runtime::has_lost_opencl() && device_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    runtime::refuse_forked_child();
  const runtime::DevicePtr& device = device_.get();
  device->check_process();
  return device;
}

const DeviceChoice& Context::choice() const {
  return runtime()->listed_choice();
}

const std::string& Context::fallback() const {
  return runtime()->fallback();
}

Schedule Context::schedule() const {
  return runtime()->schedule();
}

Statistics Context::statistics() const {
  return runtime()->statistics();
}

void Context::finish() const {
  runtime()->finish();
}

void Context::release_memory() const {
  runtime()->finish();
  runtime()->release_spares();
}

}  // namespace pixkiln
