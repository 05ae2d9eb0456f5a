#include "runtime/opencl/kernel_store.hpp"

#include <fmt/format.h>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "pixkiln/error.hpp"
#include "runtime/opencl/memory.hpp"

namespace pixkiln::runtime::opencl {
namespace {

std::string build_options(const cl::Device& device) {
  // -w, because some drivers print a count of warnings to standard error.
  std::string options = "-cl-std=CL1.2 -w";
  if (divides_correctly(device)) options += " -cl-fp32-correctly-rounded-divide-sqrt";
  return options;
}

std::string driver_identity(const cl::Device& device) {
  const cl::Platform platform(query<CL_DEVICE_PLATFORM>(device));
  return fmt::format("{}\n{}\n{}\n{}\n{}\n", query<CL_PLATFORM_NAME>(platform),
                     query<CL_PLATFORM_VERSION>(platform), query<CL_DEVICE_NAME>(device),
                     query<CL_DEVICE_VERSION>(device), query<CL_DRIVER_VERSION>(device));
}

// NVIDIA's log counts the lines of the whole program, and ignores the #line that starts each part.
std::string with_own_lines(const std::string& log, const std::string& source) {
  constexpr std::string_view marker = "#line 1 \"";
  constexpr std::string_view place = "<kernel>:";
  const std::vector<std::string_view> lines = split_text(source, '\n');
  std::string mended;
  for (std::string_view entry : split_text(log, '\n')) {
    const std::size_t end = entry.find(':', place.size());
    const std::size_t line =
        entry.starts_with(place)
            ? parse_number<std::size_t>(entry.substr(place.size(), end - place.size())).value_or(0)
            : 0;
    for (std::size_t start = std::min(line, lines.size()); start > 0 && end != std::string_view::npos;
         --start) {
      if (!lines[start - 1].starts_with(marker)) continue;
      mended += fmt::format("{}:{}", split_text(lines[start - 1], '"')[1], line - start);
      entry.remove_prefix(end);
      break;
    }
    mended.append(entry).append("\n");
  }
  return std::string(trim(mended));
}

void enqueue(const cl::CommandQueue& queue, BufferPool& pool, cl::Kernel& kernel, Grid grid,
             const Arguments& arguments) {
  // A kernel would keep its last launch's values for those that are left out.
  if (const cl_uint wanted = query<CL_KERNEL_NUM_ARGS>(kernel); wanted != arguments.list().size()) {
    throw ArgumentError(
        fmt::format("the kernel '{}' takes {} values and was given {}; a PK_IMAGE counts as 5",
                    query<CL_KERNEL_FUNCTION_NAME>(kernel), wanted, arguments.list().size()));
  }
  cl_uint index = 0;
  for (const Arguments::Argument& argument : arguments.list()) {
    check(argument.buffer ? kernel.setArg(index, as_drivers(*argument.buffer).memory)
                          : kernel.setArg(index, argument.size, argument.value.data()),
          "clSetKernelArg");
    ++index;
  }
  pool.with_room([&] {
    check(queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                                     {grid.groups * grid.group_size, grid.groups_down * grid.group_height},
                                     {grid.group_size, grid.group_height}),
          "clEnqueueNDRangeKernel");
  });
}

}  // namespace

KernelStore::KernelStore(cl::Context context, cl::Device device, std::optional<DiskCache> disk,
                         int most_items)
    : context_(std::move(context)),
      device_(std::move(device)),
      disk_(std::move(disk)),
      most_items_(most_items),
      build_options_(build_options(device_)),
      driver_identity_(driver_identity(device_)) {}

KernelStore::Entry& KernelStore::entry(const Program& program) {
  const std::scoped_lock lock(mutex_);
  return entries_[program.key()];
}

void KernelStore::launch(const cl::CommandQueue& queue, BufferPool& pool, const Program& program, Grid grid,
                         const Arguments& arguments) {
  Entry& known = entry(program);
  const std::scoped_lock lock(known.mutex);
  const Stopwatch stopwatch;
  std::optional<Built> built;
  if (known.kernel() == nullptr) {
    built = build(program.kernel(), program.source());
    check(built->kernel.getWorkGroupInfo(device_, CL_KERNEL_WORK_GROUP_SIZE, &known.most_items),
          "clGetKernelWorkGroupInfo");
    if (most_items_ > 0) known.most_items = std::min<std::size_t>(known.most_items, most_items_);
    known.kernel = built->kernel;
  }
  const bool fits = grid.group_size * grid.group_height <= known.most_items;
  if (fits) {
    enqueue(queue, pool, known.kernel, grid, arguments);
    ++launches_;
  }
  if (built) {
    const bool compiled = built->compiled() != nullptr;
    // PoCL makes machine code at the first launch, and only then is it part of the binary.
    if (compiled && disk_) check(queue.finish(), "clFinish");
    save(*built);
    const std::scoped_lock totals_lock(mutex_);
    ++(compiled ? totals_.programs_compiled : totals_.programs_loaded);
    totals_.program_seconds += stopwatch.seconds();
  }
  if (fits) return;
  throw GroupTooLarge(
      fmt::format("the kernel '{}' does not allow groups of {}x{} on this device, only of up to "
                  "{} work-items",
                  program.kernel(), grid.group_size, grid.group_height, known.most_items),
      static_cast<int>(known.most_items));
}

void KernelStore::try_compiler() const {
  save(build("trial", "kernel void trial(global uchar16* bytes) { bytes[get_global_id(0)] += (uchar)1; }"));
}

KernelStore::Built KernelStore::build(const std::string& name, const std::string& source) const {
  Built built{{}, {}, driver_identity_ + build_options_ + '\n' + source};
  built.kernel = load(name, built.disk_key);
  if (built.kernel() != nullptr) return built;
  built.compiled = compile(name, source);
  built.kernel = create<cl::Kernel>("clCreateKernel", built.compiled, name.c_str());
  return built;
}

void KernelStore::save(const Built& built) const {
  if (built.compiled() == nullptr || !disk_) return;
  // An adopted context may have other devices, for which nothing was built.
  for (const auto& binary : query<CL_PROGRAM_BINARIES>(built.compiled)) {
    if (!binary.empty()) disk_->store(built.disk_key, binary);
  }
}

// A driver may refuse a binary at any of these calls. That is a miss: the kernel is null, and the entry is
// written anew.
cl::Kernel KernelStore::load(const std::string& name, const std::string& disk_key) const {
  auto binary = disk_ ? disk_->load(disk_key) : std::nullopt;
  if (!binary) return {};
  cl_int status = CL_SUCCESS;
  std::vector<cl_int> binary_status;
  const cl::Program program(context_, {device_}, {std::move(*binary)}, &binary_status, &status);
  if (status != CL_SUCCESS || binary_status.at(0) != CL_SUCCESS) return {};
  if (program.build(device_, build_options_.c_str()) != CL_SUCCESS) return {};
  return {program, name.c_str()};
}

cl::Program KernelStore::compile(const std::string& kernel, const std::string& source) const {
  auto program = create<cl::Program>("clCreateProgramWithSource", context_, source, false);
  const cl_int built = program.build(device_, build_options_.c_str());
  if (built == CL_BUILD_PROGRAM_FAILURE) {
    std::string log;
    check(program.getBuildInfo(device_, CL_PROGRAM_BUILD_LOG, &log), "clGetProgramBuildInfo");
    throw DeviceError(fmt::format("the kernel '{}' does not compile for {}:\n{}", kernel,
                                  query<CL_DEVICE_NAME>(device_), with_own_lines(log, source)));
  }
  check(built, "clBuildProgram");
  return program;
}

void KernelStore::add_to(Statistics& statistics) const {
  const std::scoped_lock lock(mutex_);
  statistics.launches += launches_;
  statistics.programs_compiled += totals_.programs_compiled;
  statistics.programs_loaded += totals_.programs_loaded;
  statistics.program_seconds += totals_.program_seconds;
}

}  // namespace pixkiln::runtime::opencl
