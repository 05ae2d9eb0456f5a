#include "runtime/native/backend.hpp"

#include <unistd.h>

#include <cstring>

#include "base/cores.hpp"
#include "runtime/choice.hpp"
#include "runtime/native/memory.hpp"

namespace pixkiln::runtime::native {
namespace {

thread_local std::array<std::size_t, 4> work_item{};

// In the CPU schedule a group is one work-item.
template <typename Work>
void for_each_work_item(Grid grid, const Work& work) {
  share_out(grid.groups * grid.groups_down, [&](std::size_t number) {
    work_item = {number % grid.groups, number / grid.groups, grid.groups, grid.groups_down};
    work();
  });
}

Argument address_argument(const void* address) {
  Argument argument{};
  std::memcpy(argument.data(), static_cast<const void*>(&address), sizeof address);
  return argument;
}

class SendingInPlace : public Sending {
 public:
  SendingInPlace(BufferPool& pool, std::size_t bytes) : pool_(pool), bytes_(bytes) { take_buffer(); }

  std::span<std::byte> host() override {
    // Images may still refer to the buffer that was sent, and they never change.
    if (sent_) take_buffer();
    return {as_hosts(*buffer_).bytes, bytes_};
  }

  BufferPtr send() override {
    sent_ = true;
    return buffer_;
  }

 private:
  void take_buffer() {
    buffer_ = pool_.take(bytes_, BufferUse::compute);
    sent_ = false;
  }

  BufferPool& pool_;
  std::size_t bytes_;
  BufferPtr buffer_;
  bool sent_ = false;
};

class ReceivingInPlace : public Receiving {
 public:
  ReceivingInPlace(BufferPtr buffer, std::size_t offset) : buffer_(std::move(buffer)), offset_(offset) {}

  const std::byte* host() override { return as_hosts(*buffer_).bytes + offset_; }

 private:
  BufferPtr buffer_;
  std::size_t offset_;
};

}  // namespace

bool was_built() {
  return !precompiled_programs().empty();
}

PlatformInfo describe(int index) {
  const std::string platform(native_platform_name);
  const auto memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  const std::string version = "the kernels' CPU schedule, compiled ahead of time";
  return {.name = platform,
          .vendor = platform,
          .version = version,
          .profile = "NATIVE",
          .devices = {
              {.index = index,
               .name = "native",
               .type = DeviceType::cpu,
               .platform = platform,
               .vendor = platform,
               .version = version,
               .driver = std::string(instruction_set_names.at(static_cast<int>(chosen_instruction_set()))),
               .memory_bytes = memory,
               .max_buffer_bytes = memory,
               .compute_units = core_count(),
               .doubles = true,
               .shares_memory = true}}};
}

Processor::Processor(const DeviceInfo& device, const ContextOptions& options, const TestSettings& settings)
    : instructions_(chosen_instruction_set()),
      precompiled_chains_(settings.precompiled_chains),
      disk_cache_(options.disk_cache),
      pool_(std::make_shared<HostPool>(device.max_buffer_bytes, settings.guard_buffers)) {}

// The limits that every driver has, since the caller's own code runs on one.
Limits Processor::limits() const {
  return {.group_size = 256, .local_bytes = 32 << 10, .argument_bytes = 1024, .correct_division = true};
}

void Processor::add_to(Statistics& statistics) const {
  statistics.launches += launches_;
  if (has_driver_ && !has_lost_opencl()) driver_->add_to(statistics);
}

void Processor::finish() {
  if (has_driver_ && !has_lost_opencl()) driver_->finish();
}

void Processor::zero(const Buffer& buffer, std::size_t bytes) {
  // One core alone does not fill the memory's bandwidth, nor fault new pages in as fast.
  constexpr std::size_t share = 2 << 20;
  share_out(divide_up(bytes, share), [&](std::size_t number) {
    std::memset(as_hosts(buffer).bytes + number * share, 0, std::min(share, bytes - number * share));
  });
}

std::vector<Argument> Processor::lay_out(std::span<const Arguments::Argument> arguments, Mappings& mappings) {
  std::vector<Argument> values;
  values.reserve(arguments.size() + 1);
  for (const auto& [buffer, size, value] : arguments) {
    if (!buffer) {
      values.push_back(value);
    } else if (const std::byte* bytes = as_hosts(*buffer).bytes) {
      values.push_back(address_argument(bytes));
    } else {
      values.push_back(
          address_argument(mappings.emplace_back(start_receiving(buffer, 0, buffer->capacity))->host()));
    }
  }
  return values;
}

void Processor::run_chain(const Chain& chain, std::size_t strips) {
  if (chain.preparation) run_chain(*chain.preparation, 1);
  Mappings mappings;
  const BoundChain bound(chain, instructions_,
                         [&](const Arguments& own) { return lay_out(own.list(), mappings); });
  const auto top_of = [&](std::size_t strip) { return static_cast<int>(strip * chain.height / strips); };
  share_out(strips,
            [&](std::size_t strip) { ChainRunner(bound).run_rows(top_of(strip), top_of(strip + 1)); });
}

void Processor::launch_unfused(const Program& program, Grid grid, const Arguments& arguments) {
  const Unfused& unfused = *program.unfused();
  const Chain chain = unfused.chain();
  if (unfused.key.empty()) return run_chain(chain, grid.groups);

  const Program alone = program.without_steps();
  const auto kernel = reinterpret_cast<KernelEntry>(find_entry(alone.key(), instructions_));
  if (kernel == nullptr) throw_not_precompiled(alone.key());
  Mappings mappings;
  const BoundChain bound(chain, instructions_,
                         [&](const Arguments& own) { return lay_out(own.list(), mappings); });
  const std::vector<Argument> values =
      lay_out(std::span(arguments.list()).first(arguments.list().size() - unfused.arguments), mappings);
  for_each_work_item(grid, [&] {
    ChainRunner runner(bound);
    std::vector<Argument> with_collector = values;
    with_collector.push_back(address_argument(runner.collector()));
    kernel(with_collector.data());
    runner.run_collected();
  });
}

void Processor::launch(const Program& program, Grid grid, const Arguments& arguments) {
  if (program.is_from_caller()) return launch_on_driver(program, grid, arguments);
  ++launches_;
  const auto kernel = reinterpret_cast<KernelEntry>(find_entry(program.key(), instructions_));
  if (program.unfused() != nullptr && (kernel == nullptr || !precompiled_chains_))
    return launch_unfused(program, grid, arguments);
  if (kernel == nullptr) throw_not_precompiled(program.key());
  Mappings mappings;
  const std::vector<Argument> values = lay_out(arguments.list(), mappings);
  for_each_work_item(grid, [&] { kernel(values.data()); });
}

BufferPtr Processor::copy_to_device(std::span<const std::byte> bytes) {
  BufferPtr buffer = pool_->take(bytes.size(), BufferUse::compute);
  std::ranges::copy(bytes, as_hosts(*buffer).bytes);
  return buffer;
}

BufferPtr Processor::hand_to_device(std::span<std::byte> bytes, const std::shared_ptr<void>& owner) {
  BufferPtr buffer = std::make_shared<HostBuffer>(bytes.data(), owner);
  buffer->capacity = bytes.size();
  return buffer;
}

SharedBytes Processor::share_with_device(std::span<const std::byte> bytes) {
  BufferPtr buffer = hand_to_device({const_cast<std::byte*>(bytes.data()), bytes.size()}, nullptr);
  buffer->borrowed = true;
  return {std::move(buffer)};
}

std::unique_ptr<Sending> Processor::start_sending(std::size_t bytes) {
  return std::make_unique<SendingInPlace>(*pool_, bytes);
}

std::unique_ptr<Receiving> Processor::start_receiving(BufferPtr buffer, std::size_t offset,
                                                      std::size_t bytes) {
  if (as_hosts(*buffer).bytes == nullptr)
    return opened_driver().start_receiving(as_hosts(*buffer).twin, offset, bytes);
  return std::make_unique<ReceivingInPlace>(std::move(buffer), offset);
}

}  // namespace pixkiln::runtime::native

std::size_t pixkiln_work_item(int what) {
  return pixkiln::runtime::native::work_item[what];
}
