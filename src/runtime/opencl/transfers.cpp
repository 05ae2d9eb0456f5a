// The Driver's copies and mappings. Destructors here drop the status of their calls: they cannot throw, and
// the next checked call on the same queue reports a device that has failed.
#include <cstring>
#include <utility>

#include "base/layout.hpp"
#include "runtime/opencl/driver.hpp"

namespace pixkiln::runtime::opencl {
namespace {

void wait_for(const cl::Event& event) {
  if (event() != nullptr) check(event.wait(), "clWaitForEvents");
}

// Pinning memory takes a millisecond or more, and stalls the driver's other calls. So short-lived transfers
// ask for few sizes, and get each other's buffers.
constexpr std::size_t small_transfer = std::size_t{64} << 10;
constexpr std::size_t staging_bytes = std::size_t{2} << 20;

}  // namespace

std::byte* Driver::map(const cl::CommandQueue& queue, const Buffer& buffer, cl_map_flags flags,
                       std::size_t offset, std::size_t bytes, cl::Event& done) {
  void* host = nullptr;
  pool_->with_room([&] {
    cl_int status = CL_SUCCESS;
    host = queue.enqueueMapBuffer(as_drivers(buffer).memory, CL_FALSE, flags, offset, bytes, nullptr, &done,
                                  &status);
    check(status, "clEnqueueMapBuffer");
  });
  check(queue.flush(), "clFlush");
  return static_cast<std::byte*>(host);
}

void Driver::start_write(const Buffer& target, std::size_t offset, std::span<const std::byte> bytes,
                         cl::Event& done) {
  pool_->with_room([&] {
    check(queues_.upload.enqueueWriteBuffer(as_drivers(target).memory, CL_FALSE, offset, bytes.size(),
                                            bytes.data(), nullptr, &done),
          "clEnqueueWriteBuffer");
  });
  check(queues_.upload.flush(), "clFlush");
}

BufferPtr Driver::take_pinned(std::size_t bytes) {
  return pool_->take(bytes <= small_transfer ? small_transfer : std::max(bytes, staging_bytes),
                     BufferUse::pinned);
}

// One half of a pinned buffer is filled while the other travels. The driver would do the same for ordinary
// memory, but under its lock, for one thread at a time.
void Driver::write_in_pieces(const Buffer& target, std::span<const std::byte> bytes) {
  constexpr std::size_t piece = staging_bytes / 2;
  const BufferPtr pinned = take_pinned(staging_bytes);
  std::array<cl::Event, 2> sent;
  try {
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
      const std::size_t half = at / piece % 2;
      const std::span staged(as_drivers(*pinned).host + half * piece, std::min(piece, bytes.size() - at));
      wait_for(sent.at(half));
      std::memcpy(staged.data(), &bytes[at], staged.size());
      start_write(target, at, staged, sent.at(half));
    }
    for (const cl::Event& event : sent) wait_for(event);
  } catch (...) {
    // A piece may still be on its way out of the pinned buffer.
    queues_.upload.finish();
    throw;
  }
}

BufferPtr Driver::copy_to_device(std::span<const std::byte> bytes) {
  BufferPtr buffer = pool_->take(bytes.size(), BufferUse::upload);
  if (!shares_memory_) bytes_uploaded_ += bytes.size();
  if (!shares_memory_ && bytes.size() > staging_bytes) {
    write_in_pieces(*buffer, bytes);
    return buffer;
  }
  cl::Event done;
  pool_->with_room([&] {
    check(queues_.upload.enqueueWriteBuffer(as_drivers(*buffer).memory, CL_TRUE, 0, bytes.size(),
                                            bytes.data(), nullptr, &done),
          "clEnqueueWriteBuffer");
  });
  // A blocking write only promises that the host's bytes were taken, not that they have arrived.
  wait_for(done);
  return buffer;
}

BufferPtr Driver::hand_to_device(std::span<std::byte> bytes, const std::shared_ptr<void>& owner) {
  if (!shares_memory_) return copy_to_device(bytes);
  pool_->check_fits(bytes.size());
  BufferPtr buffer = pool_->with_room([&] {
    return over_host_memory(queues_.context, CL_MEM_READ_WRITE, bytes.data(), shareable_size(bytes.size()),
                            owner);
  });
  if (!buffer) return copy_to_device(bytes);
  buffer->capacity = bytes.size();
  return buffer;
}

SharedBytes Driver::share_with_device(std::span<const std::byte> bytes) {
  if (!shares_memory_) return {};
  // Drivers copy unless a buffer starts on a page and ends on a cache line. Both are as readable as the
  // bytes in them.
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(bytes.data()) % 4096;
  const std::size_t size = round_up<std::size_t>(offset + bytes.size(), 64);
  pool_->check_fits(size);
  BufferPtr buffer = pool_->with_room([&] {
    return over_host_memory(queues_.context, CL_MEM_READ_ONLY, const_cast<std::byte*>(bytes.data()) - offset,
                            size, nullptr);
  });
  if (!buffer) return {};
  buffer->capacity = size;
  buffer->borrowed = true;
  return {std::move(buffer), offset};
}

// Where memory is shared, the host writes into the device's own buffer.
class Driver::MappedSending : public Sending {
 public:
  MappedSending(Driver& driver, std::size_t bytes)
      : driver_(driver), bytes_(bytes), buffer_(driver.pool_->take(bytes, BufferUse::upload)) {}

  ~MappedSending() override {
    if (done_() != nullptr) done_.wait();
    unmap();
  }

  std::span<std::byte> host() override {
    if (mapped_ == nullptr) {
      // Images may still refer to the buffer that was sent, and they never change.
      if (done_() != nullptr) buffer_ = driver_.pool_->take(bytes_, BufferUse::upload);
      mapped_ =
          driver_.map(driver_.queues_.upload, *buffer_, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes_, done_);
    }
    wait_for(done_);
    return {mapped_, bytes_};
  }

  BufferPtr send() override {
    check(unmap(), "clEnqueueUnmapMemObject");
    return buffer_;
  }

 private:
  cl_int unmap() {
    if (mapped_ == nullptr) return CL_SUCCESS;
    return driver_.queues_.compute.enqueueUnmapMemObject(as_drivers(*buffer_).memory,
                                                         std::exchange(mapped_, nullptr));
  }

  Driver& driver_;
  std::size_t bytes_;
  BufferPtr buffer_;
  /// Null while the device has the buffer.
  std::byte* mapped_ = nullptr;
  cl::Event done_;
};

// For a discrete card, the host writes into pinned memory.
class Driver::PinnedSending : public Sending {
 public:
  PinnedSending(Driver& driver, std::size_t bytes)
      : driver_(driver),
        pinned_(driver.pool_->take(bytes, BufferUse::pinned)),
        bytes_(as_drivers(*pinned_).host, bytes) {}

  ~PinnedSending() override {
    if (done_() != nullptr) done_.wait();
  }

  std::span<std::byte> host() override {
    wait_for(done_);
    return bytes_;
  }

  BufferPtr send() override {
    BufferPtr target = driver_.pool_->take(bytes_.size(), BufferUse::upload);
    driver_.start_write(*target, 0, bytes_, done_);
    const std::vector<cl::Event> arrived{done_};
    check(driver_.queues_.compute.enqueueBarrierWithWaitList(&arrived), "clEnqueueBarrierWithWaitList");
    driver_.bytes_uploaded_ += bytes_.size();
    return target;
  }

 private:
  Driver& driver_;
  BufferPtr pinned_;
  std::span<std::byte> bytes_;
  cl::Event done_;
};

std::unique_ptr<Sending> Driver::start_sending(std::size_t bytes) {
  if (shares_memory_) return std::make_unique<MappedSending>(*this, bytes);
  return std::make_unique<PinnedSending>(*this, bytes);
}

class Driver::Arrival : public Receiving {
 public:
  Arrival(Driver& driver, BufferPtr source) : driver_(driver), source_(std::move(source)) {}

  ~Arrival() override {
    if (done_() == nullptr) return;
    if (!arrived_) done_.wait();
    if (pinned_ || host_ == nullptr) return;
    const std::scoped_lock lock(driver_.mapping_mutex_);
    driver_.queues_.compute.enqueueUnmapMemObject(as_drivers(*source_).memory, host_);
  }

  void start_mapping(std::size_t offset, std::size_t bytes) {
    const std::scoped_lock lock(driver_.mapping_mutex_);
    host_ = driver_.map(driver_.queues_.compute, *source_, CL_MAP_READ, offset, bytes, done_);
  }

  void start_copy(std::size_t offset, std::size_t bytes) {
    const Queues& queues = driver_.queues_;
    pinned_ = driver_.take_pinned(bytes);
    host_ = as_drivers(*pinned_).host;
    // For a few bytes, passing an event between queues takes longer than the copy would hold up kernels.
    const bool small = bytes <= small_transfer;
    std::vector<cl::Event> computed;
    if (!small) {
      check(queues.compute.enqueueMarkerWithWaitList(nullptr, &computed.emplace_back()),
            "clEnqueueMarkerWithWaitList");
      check(queues.compute.flush(), "clFlush");
    }
    const cl::CommandQueue& queue = small ? queues.compute : queues.download;
    driver_.pool_->with_room([&] {
      check(queue.enqueueReadBuffer(as_drivers(*source_).memory, CL_FALSE, offset, bytes, host_, &computed,
                                    &done_),
            "clEnqueueReadBuffer");
    });
    check(queue.flush(), "clFlush");
    driver_.bytes_downloaded_ += bytes;
  }

  const std::byte* host() override {
    if (!arrived_) wait_for(done_);
    arrived_ = true;
    return host_;
  }

 private:
  Driver& driver_;
  BufferPtr source_;
  BufferPtr pinned_;
  std::byte* host_ = nullptr;
  cl::Event done_;
  /// Spares the driver a call, and its lock, for each look at the bytes.
  std::atomic<bool> arrived_ = false;
};

std::unique_ptr<Receiving> Driver::start_receiving(BufferPtr buffer, std::size_t offset, std::size_t bytes) {
  auto arrival = std::make_unique<Arrival>(*this, std::move(buffer));
  shares_memory_ ? arrival->start_mapping(offset, bytes) : arrival->start_copy(offset, bytes);
  return arrival;
}

}  // namespace pixkiln::runtime::opencl
