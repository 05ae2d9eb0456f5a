#include "pixkiln/context.hpp"

#include "runtime/device.hpp"
#include "runtime/fork.hpp"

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
  runtime::refuse_forked_child();
  return device_.get();
}

const DeviceChoice& Context::choice() const {
  return runtime()->choice();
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

}  // namespace pixkiln
