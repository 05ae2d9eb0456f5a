#include "runtime/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "pixkiln/error.hpp"
#include "runtime/device_state.hpp"

namespace pixkiln::runtime {
namespace {

thread_local const std::function<void(const Launch&)>* rehearsal = nullptr;

cl::CommandQueue new_queue(const cl::Context& context, const cl::Device& device) {
  return create<cl::CommandQueue>("clCreateCommandQueue", context, device, cl_command_queue_properties{0});
}

Opened open(const ContextOptions& options) {
  const DeviceChoice choice = choose_device(list_platforms(), options.device);
  const cl::Device device = device_at(choice.device.index);
  const auto context = create<cl::Context>("clCreateContext", device, nullptr, nullptr, nullptr);
  return {choice, context, new_queue(context, device)};
}

Queues queues_of(const Opened& opened) {
  const cl::Device device = query<CL_QUEUE_DEVICE>(opened.queue);
  return {opened.context, opened.queue, new_queue(opened.context, device), new_queue(opened.context, device)};
}

bool has_nvidia_dot_product(const cl::Device& device) {
  const cl::Platform platform(query<CL_DEVICE_PLATFORM>(device));
  return query<CL_PLATFORM_NAME>(platform) == "NVIDIA CUDA" &&
         query<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>(device) >= 7;
}

Limits find_limits(const cl::Device& device, const TestSettings& settings) {
  const std::size_t wanted = settings.max_group_size > 0 ? settings.max_group_size : 256;
  const std::size_t group_size = std::min({wanted, query<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device),
                                           query<CL_DEVICE_MAX_WORK_ITEM_SIZES>(device).at(0)});
  return {static_cast<int>(std::bit_floor(group_size)), query<CL_DEVICE_LOCAL_MEM_SIZE>(device),
          query<CL_DEVICE_MAX_PARAMETER_SIZE>(device), divides_correctly(device),
          has_nvidia_dot_product(device)};
}

}  // namespace

Rehearsal::Rehearsal(std::function<void(const Launch&)> report) : report_(std::move(report)) {
  rehearsal = &report_;
}

Rehearsal::~Rehearsal() {
  rehearsal = nullptr;
}

DeviceState::DeviceState(const Opened& opened, const ContextOptions& options, const TestSettings& settings)
    : shares_memory(opened.choice.device.shares_memory && !settings.separate_memory),
      queues(queues_of(opened)),
      kernels(queues.context, query<CL_QUEUE_DEVICE>(opened.queue),
              options.disk_cache ? DiskCache::standard() : std::nullopt),
      pool(std::make_shared<BufferPool>(queues, shares_memory, opened.choice.device.max_buffer_bytes,
                                        settings.guard_buffers)) {}

Device::Device(const ContextOptions& options, const TestSettings& settings)
    : Device(open(options), options, settings) {}

Device::Device(const Opened& opened, const ContextOptions& options, const TestSettings& settings)
    : choice_(opened.choice),
      schedule_(options.schedule),
      fuses_(settings.fusion),
      on_launch_(options.on_launch) {
  const cl::Device device = query<CL_QUEUE_DEVICE>(opened.queue);
  if (settings.hide_doubles) choice_.device.doubles = false;
  if (query<CL_DEVICE_ENDIAN_LITTLE>(device) == CL_FALSE) {
    throw DeviceError(
        fmt::format("{} is big-endian, and the kernels need a little-endian device", choice_.device.name));
  }
  if (schedule_ == Schedule::automatic) {
    schedule_ = choice_.device.type == DeviceType::cpu ? Schedule::cpu : Schedule::gpu;
  }
  limits_ = find_limits(device, settings);
  state_ = std::make_unique<DeviceState>(opened, options, settings);
}

Device::~Device() = default;

Statistics Device::statistics() const {
  Statistics statistics{.buffers_created = state_->pool->buffers_created(),
                        .bytes_uploaded = state_->bytes_uploaded,
                        .bytes_downloaded = state_->bytes_downloaded};
  state_->kernels.add_to(statistics);
  return statistics;
}

std::uint64_t Device::guard_violations() const {
  return state_->pool->guard_violations();
}

BufferPtr Device::allocate(std::size_t bytes) {
  return state_->pool->take(bytes, BufferUse::compute);
}

void Device::zero(const BufferPtr& buffer, std::size_t bytes) {
  state_->pool->with_room([&] {
    check(state_->queues.compute.enqueueFillBuffer(buffer->memory, cl_uint{0}, 0, bytes),
          "clEnqueueFillBuffer");
  });
}

void Device::launch(const Program& program, Grid grid, const Arguments& arguments) {
  const auto& report = rehearsal != nullptr ? *rehearsal : on_launch_;
  if (report) report({program.summary(), [&] { return program.source(); }});
  if (rehearsal == nullptr)
    state_->kernels.launch(state_->queues.compute, *state_->pool, program, grid, arguments);
}

void Device::finish() {
  state_->queues.finish();
}

void Device::release_spares() {
  const std::scoped_lock lock(memory_mutex_);
  memory_.clear();
  state_->pool->release_idle();
}

std::shared_ptr<const void> Device::remembered(const std::string& key,
                                               const std::function<std::shared_ptr<const void>()>& make) {
  constexpr std::size_t most_remembered = 64;
  const std::scoped_lock lock(memory_mutex_);
  if (const auto known = memory_.find(key); known != memory_.end()) return known->second;
  if (memory_.size() >= most_remembered) memory_.clear();
  return memory_.emplace(key, make()).first->second;
}

}  // namespace pixkiln::runtime
