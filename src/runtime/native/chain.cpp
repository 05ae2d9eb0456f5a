#include "runtime/native/chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "pixkiln/error.hpp"

namespace pixkiln::runtime::native {
namespace {

// A thread runs one chain at a time, and keeps its registers for the next.
std::byte* registers_of_this_thread(int count) {
  struct alignas(64) Register {
    std::array<std::byte, register_bytes> bytes;
  };
  thread_local std::vector<Register> registers;
  if (std::ssize(registers) < count) registers.resize(count);
  return registers.front().bytes.data();
}

}  // namespace

void throw_not_precompiled(std::string_view what) {
  throw DeviceError(
      fmt::format("the native back end was built without '{}'. Please report this; an OpenCL device, such as "
                  "that of pocl-opencl-icd, can run it",
                  what));
}

BoundChain::BoundChain(const Chain& its_chain, InstructionSet instructions,
                       const std::function<std::vector<Argument>(const Arguments&)>& lay_out)
    : chain(its_chain), registers(chain.values) {
  std::vector<const Stage*> last_reader(chain.values);
  for (const Stage& stage : chain.stages) {
    for (const int value : stage.operands) last_reader[value] = &stage;
  }
  for (; register_count < chain.emitted; ++register_count) registers[register_count] = register_count;
  std::vector<int> unused;
  calls.reserve(chain.stages.size());
  for (const Stage& stage : chain.stages) {
    const auto entry = reinterpret_cast<StageEntry>(find_entry(stage.key, instructions));
    if (entry == nullptr) throw_not_precompiled(stage.key);
    if (stage.in_place) streams.push_back(calls.size());
    std::vector<int>& numbers =
        calls.emplace_back(Call{entry, stage.results, lay_out(stage.arguments)}).numbers;
    numbers.insert(numbers.end(), stage.operands.begin(), stage.operands.end());
    for (const int value : stage.results) {
      if (unused.empty()) unused.push_back(register_count++);
      registers[value] = unused.back();
      unused.pop_back();
    }
    for (const int value : stage.operands) {
      if (last_reader[value] != &stage) continue;
      last_reader[value] = nullptr;
      unused.push_back(registers[value]);
    }
  }
}

ChainRunner::ChainRunner(const BoundChain& bound)
    : bound_(bound),
      collector_{{}, registers_of_this_thread(bound.register_count), this},
      addresses_(bound.chain.values) {
  for (int value = 0; value < bound.chain.values; ++value) addresses_[value] = own_register(value);
}

std::byte* ChainRunner::own_register(int value) const {
  return collector_.registers + bound_.registers[value] * register_bytes;
}

void ChainRunner::run_collected() {
  Piece& piece = collector_.piece;
  piece.runs = piece.spans;
  for (const BoundChain::Call& call : bound_.calls)
    call.entry(&piece, addresses_.data(), call.numbers.data(), call.arguments.data());
  piece.spans = 0;
}

std::byte* ChainRunner::address_in_rows(std::size_t stage, int x, int y) const {
  const Stage::InPlace& rows = *bound_.chain.stages[stage].in_place;
  std::byte* buffer = nullptr;
  std::memcpy(static_cast<void*>(&buffer), bound_.calls[stage].arguments.front().data(), sizeof buffer);
  return buffer + rows.offset + y * rows.stride + x * rows.sample_bytes;
}

bool ChainRunner::use_in_place(std::size_t stage, const Run& run) {
  const bool fits =
      !bound_.chain.stages[stage].in_place->tight || run.x + run.spans * widest_span <= bound_.chain.width;
  const int value = bound_.calls[stage].numbers.front();
  addresses_[value] = fits ? address_in_rows(stage, run.x, run.y) : own_register(value);
  return fits;
}

// Otherwise memory would be idle during all steps but the first and the last.
void ChainRunner::prefetch(const Run& run, std::size_t part, std::size_t parts) const {
  constexpr std::size_t cache_line = 64;
  for (const std::size_t stage : bound_.streams) {
    const std::size_t bytes = run.spans * widest_span * bound_.chain.stages[stage].in_place->sample_bytes;
    const std::size_t share = (bytes / parts + cache_line - 1) / cache_line * cache_line;
    const std::byte* first = address_in_rows(stage, run.x, run.y) + bytes + part * share;
    for (std::size_t at = 0; at < share; at += cache_line) __builtin_prefetch(first + at);
  }
}

void ChainRunner::run_rows(int top, int end) {
  const int width = bound_.chain.width;
  const int most_spans =
      piece_spans * static_cast<int>(std::max<std::size_t>(1, sizeof(float) / bound_.chain.sample_bytes));
  const std::size_t steps = bound_.calls.size() - bound_.streams.size();
  std::vector<char> in_place(bound_.calls.size());
  Piece& piece = collector_.piece;
  piece.runs = 1;
  for (int y = top; y < end; ++y) {
    for (int x = 0; x < width; x += most_spans * widest_span) {
      piece.spans = std::min(most_spans, divide_up(width - x, widest_span));
      const Run& run = piece.run[0] = {x, y, piece.spans};
      for (const std::size_t stage : bound_.streams)
        in_place[stage] = static_cast<char>(use_in_place(stage, run));
      std::size_t done = 0;
      for (std::size_t stage = 0; stage < in_place.size(); ++stage) {
        if (in_place[stage] != 0) continue;
        if (steps > 1) prefetch(run, done++, steps);
        const BoundChain::Call& call = bound_.calls[stage];
        call.entry(&piece, addresses_.data(), call.numbers.data(), call.arguments.data());
      }
    }
  }
}

}  // namespace pixkiln::runtime::native

void pixkiln_run_piece(pixkiln::runtime::native::Collector* collector) {
  collector->runner->run_collected();
}
