// The caller's own OpenCL code cannot be compiled ahead of time. So the Processor opens a driver beside
// itself when such code first runs. Both work in host memory, and nothing has to be copied.
#include <algorithm>
#include <cstring>

#include "runtime/native/backend.hpp"
#include "runtime/native/memory.hpp"
#include "runtime/opencl/opening.hpp"

namespace pixkiln::runtime::native {
namespace {

DeviceInfo choose_driver() try {
  const std::vector<PlatformInfo> platforms = opencl::list_platforms();
  try {
    return choose_device(platforms, "cpu").device;
  } catch (const DeviceError&) {
    // A blank request, since PIXKILN_DEVICE has had its say.
    return choose_device(platforms, " ").device;
  }
} catch (const DeviceError& error) {
  throw NoDriver(std::string("your own OpenCL code needs a driver, and ") + error.what());
}

BufferPtr new_twin(Backend& driver, const HostBuffer& buffer) {
  const std::span bytes(buffer.bytes, buffer.capacity);
  // The caller's memory has no slack, and need not start on a page.
  return buffer.borrowed ? driver.copy_to_device(bytes) : driver.hand_to_device(bytes, buffer.owner);
}

}  // namespace

Backend& Processor::opened_driver() {
  refuse_forked_child();
  const std::scoped_lock lock(driver_mutex_);
  if (!driver_) driver_ = opencl::open(choose_driver(), {.disk_cache = disk_cache_}, {});
  has_driver_ = true;
  return *driver_;
}

BufferPtr Processor::to_driver(const BufferPtr& buffer) {
  Backend& driver = opened_driver();
  HostBuffer& own = as_hosts(*buffer);
  const std::scoped_lock lock(driver_mutex_);
  if (!own.twin) own.twin = new_twin(driver, own);
  return own.twin;
}

BufferPtr Processor::from_driver(BufferPtr buffer) {
  const auto mapped = std::make_shared<HostBuffer>(nullptr, nullptr);
  mapped->capacity = buffer->capacity;
  mapped->borrowed = true;
  mapped->twin = std::move(buffer);
  return mapped;
}

void Processor::launch_on_driver(const Program& program, Grid grid, const Arguments& arguments) {
  Backend& driver = opened_driver();
  // These twins end with the launch, so that the pool may lend their memory again.
  std::vector<std::pair<const Buffer*, BufferPtr>> twins;
  Arguments theirs = arguments;
  for (Arguments::Argument& argument : theirs.list()) {
    if (!argument.buffer) continue;
    const HostBuffer& own = as_hosts(*argument.buffer);
    auto known = std::ranges::find(twins, &own, [](const auto& each) { return each.first; });
    if (known == twins.end()) {
      known = twins.emplace(known, &own, own.bytes == nullptr ? own.twin : new_twin(driver, own));
    }
    argument.buffer = known->second;
  }
  driver.launch(program, grid, theirs);

  const HostBuffer& result = as_hosts(*twins.front().first);
  auto written = driver.start_receiving(twins.front().second, 0, result.capacity);
  if (written->host() != result.bytes) std::memcpy(result.bytes, written->host(), result.capacity);
  written.reset();
  driver.finish();
}

}  // namespace pixkiln::runtime::native
