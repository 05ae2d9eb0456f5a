#include "runtime/transfers.hpp"

#include <cstring>
#include <utility>

#include "base/layout.hpp"
#include "runtime/device_state.hpp"

// Destructors here drop the status of their calls: they cannot throw, and the next checked call on the
// same queue reports a device that has failed.
namespace pixkiln::runtime {
namespace {

std::byte* map(DeviceState& state, const cl::CommandQueue& queue, const Buffer& buffer, cl_map_flags flags,
               std::size_t offset, std::size_t bytes, cl::Event& done) {
  void* host = nullptr;
  state.pool->with_room([&] {
    cl_int status = CL_SUCCESS;
    host = queue.enqueueMapBuffer(buffer.memory, CL_FALSE, flags, offset, bytes, nullptr, &done, &status);
    check(status, "clEnqueueMapBuffer");
  });
  check(queue.flush(), "clFlush");
  return static_cast<std::byte*>(host);
}

// The bytes must stay until `done`.
void start_write(DeviceState& state, const Buffer& target, std::size_t offset,
                 std::span<const std::byte> bytes, cl::Event& done) {
  state.pool->with_room([&] {
    check(state.queues.upload.enqueueWriteBuffer(target.memory, CL_FALSE, offset, bytes.size(), bytes.data(),
                                                 nullptr, &done),
          "clEnqueueWriteBuffer");
  });
  check(state.queues.upload.flush(), "clFlush");
}

void wait_for(const cl::Event& event) {
  if (event() != nullptr) check(event.wait(), "clWaitForEvents");
}

// Pinning memory takes a millisecond or more, and stalls the driver's other calls. So short-lived transfers
// ask for few sizes, and get each other's buffers.
constexpr std::size_t small_transfer = std::size_t{64} << 10;
constexpr std::size_t staging_bytes = std::size_t{2} << 20;

BufferPtr take_pinned(DeviceState& state, std::size_t bytes) {
  return state.pool->take(bytes <= small_transfer ? small_transfer : std::max(bytes, staging_bytes),
                          BufferUse::pinned);
}

// One half of a pinned buffer is filled while the other travels. The driver would do the same for ordinary
// memory, but under its lock, for one thread at a time.
void write_in_pieces(DeviceState& state, const Buffer& target, std::span<const std::byte> bytes) {
  constexpr std::size_t piece = staging_bytes / 2;
  const BufferPtr pinned = take_pinned(state, staging_bytes);
  std::array<cl::Event, 2> sent;
  try {
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
      const std::size_t half = at / piece % 2;
      const std::size_t size = std::min(piece, bytes.size() - at);
      wait_for(sent.at(half));
      std::memcpy(pinned->host + half * piece, &bytes[at], size);
      start_write(state, target, at, {pinned->host + half * piece, size}, sent.at(half));
    }
    for (const cl::Event& event : sent) wait_for(event);
  } catch (...) {
    // A piece may still be on its way out of the pinned buffer.
    state.queues.upload.finish();
    throw;
  }
}

}  // namespace

BufferPtr copy_to_device(Device& device, std::span<const std::byte> bytes) {
  DeviceState& state = device.state();
  BufferPtr buffer = state.pool->take(bytes.size(), BufferUse::upload);
  if (!state.shares_memory) state.bytes_uploaded += bytes.size();
  if (!state.shares_memory && bytes.size() > staging_bytes) {
    write_in_pieces(state, *buffer, bytes);
    return buffer;
  }
  cl::Event done;
  state.pool->with_room([&] {
    check(state.queues.upload.enqueueWriteBuffer(buffer->memory, CL_TRUE, 0, bytes.size(), bytes.data(),
                                                 nullptr, &done),
          "clEnqueueWriteBuffer");
  });
  // A blocking write only promises that the host's bytes were taken, not that they have arrived.
  wait_for(done);
  return buffer;
}

BufferPtr hand_to_device(Device& device, std::span<std::byte> bytes, const std::shared_ptr<void>& owner) {
  if (!device.state().shares_memory) return copy_to_device(device, bytes);
  BufferPool& pool = *device.state().pool;
  return pool.with_room([&] { return pool.wrap(bytes.data(), bytes.size(), owner); });
}

SharedBytes share_with_device(Device& device, std::span<const std::byte> bytes) {
  if (!device.state().shares_memory) return {};
  // Drivers copy unless a buffer starts on a page and ends on a cache line. Both are as readable as the
  // bytes in them.
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(bytes.data()) % 4096;
  const std::size_t size = round_up<std::size_t>(offset + bytes.size(), 64);
  device.state().pool->check_fits(size);
  const auto memory = device.state().pool->with_room([&] {
    return create<cl::Buffer>("clCreateBuffer", device.state().queues.context,
                              cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR}, size,
                              static_cast<void*>(const_cast<std::byte*>(bytes.data()) - offset));
  });
  return {std::make_shared<Buffer>(Buffer{.memory = memory, .capacity = size}), offset};
}

struct Sender::State {
  DevicePtr device;
  std::size_t bytes;
  // Pinned memory or, where memory is shared, the device's own buffer.
  BufferPtr buffer;
  // Null while the device has that buffer.
  std::byte* mapped = nullptr;
  cl::Event done{};
};

Sender::Sender(DevicePtr device, std::size_t bytes)
    : state_(std::make_unique<State>(State{std::move(device), bytes, nullptr})) {
  DeviceState& shared = state_->device->state();
  state_->buffer = shared.pool->take(bytes, shared.shares_memory ? BufferUse::upload : BufferUse::pinned);
}

Sender::~Sender() {
  if (state_->done() != nullptr) state_->done.wait();
  if (state_->mapped != nullptr) {
    state_->device->state().queues.compute.enqueueUnmapMemObject(state_->buffer->memory, state_->mapped);
  }
}

std::span<std::byte> Sender::host() {
  State& own = *state_;
  DeviceState& device = own.device->state();
  if (device.shares_memory && own.mapped == nullptr) {
    // Images may still refer to the buffer that was sent, and they never change.
    if (own.done() != nullptr) own.buffer = device.pool->take(own.bytes, BufferUse::upload);
    own.mapped = map(device, device.queues.upload, *own.buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, own.bytes,
                     own.done);
  }
  wait_for(own.done);
  return {device.shares_memory ? own.mapped : own.buffer->host, own.bytes};
}

BufferPtr Sender::send() {
  State& own = *state_;
  DeviceState& device = own.device->state();
  if (device.shares_memory) {
    if (std::byte* mapped = std::exchange(own.mapped, nullptr)) {
      check(device.queues.compute.enqueueUnmapMemObject(own.buffer->memory, mapped),
            "clEnqueueUnmapMemObject");
    }
    return own.buffer;
  }
  BufferPtr target = device.pool->take(own.bytes, BufferUse::upload);
  start_write(device, *target, 0, {own.buffer->host, own.bytes}, own.done);
  const std::vector<cl::Event> arrived{own.done};
  check(device.queues.compute.enqueueBarrierWithWaitList(&arrived), "clEnqueueBarrierWithWaitList");
  device.bytes_uploaded += own.bytes;
  return target;
}

struct Receiver::State {
  DevicePtr device;
  BufferPtr source;
  BufferPtr pinned{};
  std::byte* host = nullptr;
  cl::Event done{};
  // Spares the driver a call, and its lock, for each look at the bytes.
  std::atomic<bool> arrived = false;

  ~State() {
    if (done() == nullptr) return;
    if (!arrived) done.wait();
    if (pinned || host == nullptr) return;
    const std::scoped_lock lock(device->state().mapping_mutex);
    device->state().queues.compute.enqueueUnmapMemObject(source->memory, host);
  }
};

Receiver::Receiver(DevicePtr device, BufferPtr buffer, std::size_t offset, std::size_t bytes)
    : state_(new State{std::move(device), std::move(buffer)}) {
  State& own = *state_;
  DeviceState& shared = own.device->state();
  if (shared.shares_memory) {
    const std::scoped_lock lock(shared.mapping_mutex);
    own.host = map(shared, shared.queues.compute, *own.source, CL_MAP_READ, offset, bytes, own.done);
    return;
  }
  own.pinned = take_pinned(shared, bytes);
  own.host = own.pinned->host;
  // For a few bytes, passing an event between queues takes longer than the copy would hold up kernels.
  const bool small = bytes <= small_transfer;
  std::vector<cl::Event> computed;
  if (!small) {
    check(shared.queues.compute.enqueueMarkerWithWaitList(nullptr, &computed.emplace_back()),
          "clEnqueueMarkerWithWaitList");
    check(shared.queues.compute.flush(), "clFlush");
  }
  const cl::CommandQueue& queue = small ? shared.queues.compute : shared.queues.download;
  shared.pool->with_room([&] {
    check(
        queue.enqueueReadBuffer(own.source->memory, CL_FALSE, offset, bytes, own.host, &computed, &own.done),
        "clEnqueueReadBuffer");
  });
  check(queue.flush(), "clFlush");
  shared.bytes_downloaded += bytes;
}

Receiver::~Receiver() = default;

const std::byte* Receiver::host() const {
  if (!state_->arrived) wait_for(state_->done);
  state_->arrived = true;
  return state_->host;
}

}  // namespace pixkiln::runtime
