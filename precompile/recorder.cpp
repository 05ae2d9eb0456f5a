#include "recorder.hpp"

#include "runtime/device.hpp"

namespace pixkiln::precompile {
namespace {

using Use = WantedProgram::Use;

// Every count that the host reads is 1, so that no step is left out for having nothing to do.
class ReceivingOnes : public runtime::Receiving {
 public:
  explicit ReceivingOnes(std::size_t bytes) : ones_(divide_up(bytes, sizeof(int)), 1) {}

  const std::byte* host() override { return reinterpret_cast<const std::byte*>(ones_.data()); }

 private:
  std::vector<int> ones_;
};

class Recorder : public runtime::native::Processor {
 public:
  Recorder(const DeviceInfo& device, WantedPrograms& wanted, bool hot)
      : Processor(device, {}, {}), wanted_(wanted), hot_(hot) {}

  void launch(const runtime::Program& program, runtime::Grid /*grid*/,
              const runtime::Arguments& /*arguments*/) override {
    if (program.is_from_caller()) return;
    const runtime::Unfused* unfused = program.unfused();
    if (unfused == nullptr) return note(Use::kernel, program, hot_);
    if (hot_) note(Use::fused, program, true);
    if (!unfused->key.empty()) note(Use::kernel, program.without_steps(), false);
    note(unfused->chain());
  }

  std::unique_ptr<runtime::Receiving> start_receiving(runtime::BufferPtr /*buffer*/, std::size_t /*offset*/,
                                                      std::size_t bytes) override {
    return std::make_unique<ReceivingOnes>(bytes);
  }

 private:
  void note(Use use, const runtime::Program& program, bool hot) {
    const auto [entry, is_new] = wanted_.try_emplace(runtime::native::hash_of_key(program.key()));
    if (is_new) entry->second = {use, program.kernel(), program.source()};
    entry->second.hot = entry->second.hot || hot;
  }

  void note(const runtime::native::Chain& chain) {
    if (chain.preparation) note(*chain.preparation);
    for (const runtime::native::Stage& stage : chain.stages) {
      const auto [entry, is_new] = wanted_.try_emplace(runtime::native::hash_of_key(stage.key));
      if (is_new) entry->second = {Use::stage, {}, stage.source()};
    }
  }

  WantedPrograms& wanted_;
  bool hot_;
};

}  // namespace

Context recording_context(WantedPrograms& wanted, bool hot) {
  const DeviceInfo device = runtime::native::describe(0).devices.at(0);
  return Context(std::make_shared<runtime::Device>(
      runtime::OpenedDevice{{device, "to record"}, std::make_unique<Recorder>(device, wanted, hot)},
      ContextOptions{}));
}

}  // namespace pixkiln::precompile
