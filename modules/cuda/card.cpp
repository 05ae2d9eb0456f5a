#include <dlfcn.h>
#include <fmt/format.h>

#include "modules/cuda/driver_api.hpp"
#include "pixkiln/error.hpp"
#include "runtime/cuda_module.hpp"

namespace pixkiln::cuda {
namespace {

void* driver_function(const char* name) {
  // Never closed: other libraries of the process share it.
  static void* const driver = [] {
    void* opened = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (opened == nullptr) throw DeviceError(fmt::format("CUDA's driver cannot be loaded: {}", dlerror()));
    return opened;
  }();
  void* function = dlsym(driver, name);
  if (function == nullptr) throw DeviceError(fmt::format("CUDA's driver is too old: it lacks {}", name));
  return function;
}

template <typename... Parameters>
class Function {
 public:
  explicit Function(const char* name)
      : name_(name), function_(reinterpret_cast<Status (*)(Parameters...)>(driver_function(name))) {}

  void operator()(Parameters... values) const {
    const Status status = function_(values...);
    if (status == 0) return;
    const char* cause = nullptr;
    Function<Status, const char**>("cuGetErrorName").unchecked(status, &cause);
    throw DeviceError(
        fmt::format("{} failed with {} ({})", name_, cause != nullptr ? cause : "an error", status));
  }
  // For destructors.
  void unchecked(Parameters... values) const { function_(values...); }

 private:
  const char* name_;
  Status (*function_)(Parameters...);
};

struct Driver {
  Function<unsigned> start{"cuInit"};
  Function<int*> count_devices{"cuDeviceGetCount"};
  Function<int*, int> get_device{"cuDeviceGet"};
  Function<void*, int> get_uuid{"cuDeviceGetUuid_v2"};
  Function<void**, int> retain_context{"cuDevicePrimaryCtxRetain"};
  Function<int> release_context{"cuDevicePrimaryCtxRelease_v2"};
  Function<void*> push_context{"cuCtxPushCurrent_v2"};
  Function<void**> pop_context{"cuCtxPopCurrent_v2"};
  Function<> synchronise{"cuCtxSynchronize"};
  Function<std::size_t*, const AllocationProperties*, int> get_granularity{"cuMemGetAllocationGranularity"};
  Function<Allocation*, std::size_t, const AllocationProperties*, Flags> create{"cuMemCreate"};
  Function<Allocation> release{"cuMemRelease"};
  Function<Address*, std::size_t, std::size_t, Address, Flags> reserve{"cuMemAddressReserve"};
  Function<Address, std::size_t> unreserve{"cuMemAddressFree"};
  Function<Address, std::size_t, std::size_t, Allocation, Flags> map{"cuMemMap"};
  Function<Address, std::size_t> unmap{"cuMemUnmap"};
  Function<Address, std::size_t, const Access*, std::size_t> set_access{"cuMemSetAccess"};
  Function<void*, Allocation, int, Flags> export_handle{"cuMemExportToShareableHandle"};
  Function<Address, Address, std::size_t> copy{"cuMemcpy"};
};

const Driver& driver() {
  static const Driver loaded;
  return loaded;
}

// Leaves the thread's own context as it was, since the caller may be using another card.
class Current {
 public:
  explicit Current(void* context) { driver_.push_context(context); }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    void* popped = nullptr;
    driver_.pop_context.unchecked(&popped);
  }

 private:
  const Driver& driver_ = driver();
};

class Card : public runtime::CudaCard, public std::enable_shared_from_this<Card> {
 public:
  Card(int number, int device) : number_(number), device_(device) {
    driver_.retain_context(&context_, device);
  }
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  ~Card() override { driver_.release_context.unchecked(device_); }

  [[nodiscard]] int number() const override { return number_; }
  [[nodiscard]] void* context() const { return context_; }
  [[nodiscard]] std::unique_ptr<runtime::CudaMemory> allocate(std::size_t bytes) override;

  void finish() override {
    const Current current(context_);
    driver_.synchronise();
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    const Current current(context_);
    driver_.copy(reinterpret_cast<Address>(to), reinterpret_cast<Address>(from), bytes);
    // A copy to the card returns before it has ended.
    driver_.synchronise();
  }

 private:
  const Driver& driver_ = driver();
  int number_;
  int device_;
  void* context_ = nullptr;
};

class Memory : public runtime::CudaMemory {
 public:
  explicit Memory(std::shared_ptr<Card> card) : card_(std::move(card)) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  ~Memory() override {
    driver_.push_context.unchecked(card_->context());
    // Queued kernels may still use it, and unmapping need not wait for them.
    driver_.synchronise.unchecked();
    if (mapped_) driver_.unmap.unchecked(address_, size_);
    if (address_ != 0) driver_.unreserve.unchecked(address_, size_);
    if (created_) driver_.release.unchecked(allocation_);
    void* popped = nullptr;
    driver_.pop_context.unchecked(&popped);
  }

  // Apart from the constructor, so that the destructor undoes the steps before one that fails.
  void make(std::size_t bytes) {
    const Current current(card_->context());
    const Location location{.device = card_->number()};
    const AllocationProperties properties{.location = location};
    std::size_t page = 0;
    driver_.get_granularity(&page, &properties, least_granularity);
    size_ = (bytes + page - 1) / page * page;
    driver_.create(&allocation_, size_, &properties, 0);
    created_ = true;
    driver_.reserve(&address_, size_, 0, 0, 0);
    driver_.map(address_, size_, 0, allocation_, 0);
    mapped_ = true;
    const Access access{location};
    driver_.set_access(address_, size_, &access, 1);
  }

  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  [[nodiscard]] void* address() const override { return reinterpret_cast<void*>(address_); }
  [[nodiscard]] std::size_t size() const override { return size_; }

  [[nodiscard]] int export_descriptor() const override {
    const Current current(card_->context());
    int descriptor = -1;
    driver_.export_handle(&descriptor, allocation_, file_descriptor_handle, 0);
    return descriptor;
  }

 private:
  const Driver& driver_ = driver();
  std::shared_ptr<Card> card_;
  std::size_t size_ = 0;
  Allocation allocation_ = 0;
  Address address_ = 0;
  bool created_ = false;
  bool mapped_ = false;
};

std::unique_ptr<runtime::CudaMemory> Card::allocate(std::size_t bytes) {
  auto memory = std::make_unique<Memory>(shared_from_this());
  memory->make(bytes);
  return memory;
}

std::shared_ptr<runtime::CudaCard> open(const runtime::CardId& uuid) {
  driver().start(0);
  int count = 0;
  driver().count_devices(&count);
  for (int number = 0; number < count; ++number) {
    int device = 0;
    driver().get_device(&device, number);
    runtime::CardId own{};
    driver().get_uuid(own.data(), device);
    // A partition of a card need not have one name for both sides. The caller tries whether memory is shared.
    if (own == uuid || count == 1) return std::make_shared<Card>(number, device);
  }
  throw DeviceError(
      fmt::format("it is none of the {} cards that CUDA sees; look at CUDA_VISIBLE_DEVICES", count));
}

}  // namespace

PIXKILN_MODULE_ENTRY const runtime::CudaModule PIXKILN_CUDA_MODULE{open};

}  // namespace pixkiln::cuda
