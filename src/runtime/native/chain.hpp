// Fused steps for which there is no precompiled kernel. They run one after the other on a piece of a row,
// whose values stay in the cache, so the chain is still one pass over memory.
#pragma once

#include <optional>

#include "runtime/native/calls.hpp"
#include "runtime/native/programs.hpp"
#include "runtime/program.hpp"

namespace pixkiln::runtime::native {

/// One precompiled function: a load, a step or a store.
struct Stage {
  std::string key;
  /// Defines ENTRY, for precompile/.
  std::function<std::string()> source;
  /// The numbers of values, each of which is one channel and is written once.
  std::vector<int> results;
  std::vector<int> operands;
  Arguments arguments{};

  /// A load or store of plain samples need not run: the steps can use the rows where they lie.
  struct InPlace {
    std::size_t offset = 0;
    std::size_t stride = 0;
    std::size_t sample_bytes = 0;
    /// Nothing may be read past the end of a row.
    bool tight = false;
  };
  /// Of the buffer that is the first argument.
  std::optional<InPlace> in_place{};
};

struct Chain {
  int width = 0;
  int height = 0;
  /// The first so many values come from the kernel's emit().
  int emitted = 0;
  int values = 0;
  /// Of the widest value.
  std::size_t sample_bytes = 1;
  /// The last one stores.
  std::vector<Stage> stages{};
  /// Fills a table that this chain reads.
  std::shared_ptr<const Chain> preparation{};
};

/// A chain with its functions found, its arguments laid out, and a register for each value.
struct BoundChain {
  struct Call {
    StageEntry entry;
    std::vector<int> numbers;
    std::vector<Argument> arguments;
  };

  BoundChain(const Chain& its_chain, InstructionSet instructions,
             const std::function<std::vector<Argument>(const Arguments&)>& lay_out);

  const Chain& chain;
  std::vector<Call> calls;
  /// By value. Those that are never needed at once share a register.
  std::vector<int> registers;
  int register_count = 0;
  /// The stages that have `in_place`.
  std::vector<std::size_t> streams;
};

/// Runs a chain for one work-item.
class ChainRunner {
 public:
  explicit ChainRunner(const BoundChain& bound);
  ChainRunner(const ChainRunner&) = delete;
  ChainRunner& operator=(const ChainRunner&) = delete;
  ~ChainRunner() = default;

  /// For a kernel's emit(). What is left in it when the kernel ends needs run_collected().
  Collector* collector() { return &collector_; }
  void run_collected();
  /// For a chain that has no kernel before it.
  void run_rows(int top, int end);

 private:
  [[nodiscard]] std::byte* own_register(int value) const;
  /// Points the value of a load or store into its row, if it can. False if the stage has to run.
  bool use_in_place(std::size_t stage, const Run& run);
  /// Asks for one of `parts` parts of the memory that follows the run.
  void prefetch(const Run& run, std::size_t part, std::size_t parts) const;
  [[nodiscard]] std::byte* address_in_rows(std::size_t stage, int x, int y) const;

  const BoundChain& bound_;
  Collector collector_;
  std::vector<std::byte*> addresses_;
};

/// For a program that precompile/ has missed.
[[noreturn]] void throw_not_precompiled(std::string_view what);

}  // namespace pixkiln::runtime::native
