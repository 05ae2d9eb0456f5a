#include "tests/faults/shim.hpp"

#include <algorithm>
#include <mutex>
#include <tuple>

#include "tests/drivers/next_call.hpp"

namespace pixkiln::test {
namespace {

struct Held {
  std::string_view maker;
  int references = 0;
  std::size_t bytes = 0;
  /// Of a buffer with CL_MEM_USE_HOST_PTR.
  std::uintptr_t host_address = 0;
};

struct Ledger {
  std::mutex mutex;
  Faults faults;
  std::int64_t calls = 0;
  std::string_view failed;
  std::map<const void*, Held> held;
  std::size_t bytes = 0;
};

Ledger& ledger() {
  // Leaked, since a driver's threads may outlive static objects.
  static auto* const only = new Ledger;
  return *only;
}

cl_int injected_status(std::string_view function, std::size_t new_bytes) {
  Ledger& book = ledger();
  const std::scoped_lock lock(book.mutex);
  const Faults& faults = book.faults;
  ++book.calls;
  const bool its_turn =
      book.calls == faults.failing_call || (faults.lasting && book.calls > faults.failing_call);
  const bool allocates =
      faults.lazy ? function == "clEnqueueNDRangeKernel" || function == "clEnqueueFillBuffer" : new_bytes > 0;
  const bool full = allocates && faults.memory_bytes > 0 && book.bytes + new_bytes > faults.memory_bytes;
  if (!its_turn && !full) return CL_SUCCESS;
  if (book.failed.empty()) book.failed = function;
  return full ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_OUT_OF_RESOURCES;
}

void note_made(const void* handle, std::string_view maker, std::size_t bytes = 0,
               const void* host = nullptr) {
  const std::scoped_lock lock(ledger().mutex);
  ledger().held[handle] = {maker, 1, bytes, reinterpret_cast<std::uintptr_t>(host)};
  ledger().bytes += bytes;
}

void note_reference(const void* handle, int change) {
  const std::scoped_lock lock(ledger().mutex);
  Held& held = ledger().held.try_emplace(handle, Held{"a handle that was already released"}).first->second;
  held.references += change;
  if (held.references != 0) return;
  ledger().bytes -= held.bytes;
  ledger().held.erase(handle);
}

// Every function returns its status, or else takes a place for it last.
template <typename Result, typename... Values>
Result pass_or_fail(std::string_view name, Result (*function)(Values...), Values... values) {
  const std::tuple all(values...);
  std::size_t bytes = 0;
  const void* host = nullptr;
  if constexpr (std::is_same_v<Result, cl_mem>) {
    bytes = std::get<2>(all);
    if ((std::get<1>(all) & CL_MEM_USE_HOST_PTR) != 0) host = std::get<3>(all);
  }
  if (const cl_int status = injected_status(name, bytes); status != CL_SUCCESS) {
    if constexpr (std::is_pointer_v<Result>) {
      if (cl_int* place = std::get<sizeof...(Values) - 1>(all)) *place = status;
      return nullptr;
    } else {
      return status;
    }
  }
  const Result result = function(values...);
  if constexpr (std::is_pointer_v<Result> && !std::is_same_v<Result, void*>) {
    if (result != nullptr) note_made(result, name, bytes, host);
  }
  if constexpr ((std::is_same_v<Values, cl_event*> || ...)) {
    const cl_event* event = std::get<cl_event*>(all);
    if (event != nullptr && *event != nullptr) note_made(*event, name);
  }
  return result;
}

}  // namespace

Injection::Injection(const Faults& faults) {
  const std::scoped_lock lock(ledger().mutex);
  ledger().faults = faults;
  ledger().calls = 0;
  ledger().failed = {};
}

Injection::~Injection() {
  const std::scoped_lock lock(ledger().mutex);
  ledger().faults = {};
}

std::string Injection::failed() {
  const std::scoped_lock lock(ledger().mutex);
  return std::string(ledger().failed);
}

std::map<std::string, int> held_references() {
  const std::scoped_lock lock(ledger().mutex);
  std::map<std::string, int> counts;
  for (const auto& [handle, held] : ledger().held) counts[std::string(held.maker)] += held.references;
  return counts;
}

std::size_t bytes_in_buffers() {
  const std::scoped_lock lock(ledger().mutex);
  return ledger().bytes;
}

bool host_memory_overlaps() {
  const std::scoped_lock lock(ledger().mutex);
  std::multimap<std::uintptr_t, std::size_t> stretches;
  for (const auto& [handle, held] : ledger().held) {
    if (held.host_address != 0) stretches.emplace(held.host_address, held.bytes);
  }
  const auto overlap = [](const auto& one, const auto& next) { return one.first + one.second > next.first; };
  return std::ranges::adjacent_find(stretches, overlap) != stretches.end();
}

}  // namespace pixkiln::test

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define FALLIBLE(f, count)                                              \
  OPENCL_SIGNATURE(f, count) {                                          \
    static const auto next = NEXT(f);                                   \
    return pixkiln::test::pass_or_fail(#f, next, OPENCL_VALUES(count)); \
  }

#define COUNTING(f, change)                        \
  OPENCL_SIGNATURE(f, 1) {                         \
    static const auto next = NEXT(f);              \
    pixkiln::test::note_reference(value0, change); \
    return next(value0);                           \
  }
#define COUNTED(Object) COUNTING(clRetain##Object, 1) COUNTING(clRelease##Object, -1)

COUNTED(CommandQueue)
COUNTED(Context)
COUNTED(Event)
COUNTED(Kernel)
COUNTED(MemObject)
COUNTED(Program)

FALLIBLE(clBuildProgram, 6)
FALLIBLE(clCreateBuffer, 5)
FALLIBLE(clCreateCommandQueue, 4)
FALLIBLE(clCreateContext, 6)
FALLIBLE(clCreateKernel, 3)
FALLIBLE(clCreateProgramWithBinary, 7)
FALLIBLE(clCreateProgramWithSource, 5)
FALLIBLE(clEnqueueBarrierWithWaitList, 4)
FALLIBLE(clEnqueueFillBuffer, 9)
FALLIBLE(clEnqueueMapBuffer, 10)
FALLIBLE(clEnqueueMarkerWithWaitList, 4)
FALLIBLE(clEnqueueNDRangeKernel, 9)
FALLIBLE(clEnqueueReadBuffer, 9)
FALLIBLE(clEnqueueUnmapMemObject, 6)
FALLIBLE(clEnqueueWriteBuffer, 9)
FALLIBLE(clFinish, 1)
FALLIBLE(clFlush, 1)
FALLIBLE(clGetCommandQueueInfo, 5)
FALLIBLE(clGetDeviceIDs, 5)
FALLIBLE(clGetDeviceInfo, 5)
FALLIBLE(clGetEventInfo, 5)
FALLIBLE(clGetKernelInfo, 5)
FALLIBLE(clGetKernelWorkGroupInfo, 6)
FALLIBLE(clGetMemObjectInfo, 5)
FALLIBLE(clGetPlatformIDs, 3)
FALLIBLE(clGetPlatformInfo, 5)
FALLIBLE(clGetProgramBuildInfo, 6)
FALLIBLE(clGetProgramInfo, 5)
FALLIBLE(clSetKernelArg, 4)
FALLIBLE(clSetMemObjectDestructorCallback, 3)
FALLIBLE(clWaitForEvents, 2)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
