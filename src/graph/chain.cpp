#include "graph/chain.hpp"

#include <limits>
#include <numeric>

#include "base/layout.hpp"
#include "base/sample_types.hpp"
#include "graph/elementwise.cl.hpp"
#include "graph/stage_text.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::graph {
namespace {

using runtime::native::Chain;
using runtime::native::Stage;
/// One for each channel of a node.
using Values = std::vector<int>;

// Whether every sample is made in the same way from the samples at its own place in memory. A row is then
// simply `channels` times as long, and nothing has to take its pixels apart or weave them again.
bool ignores_channels(const FusedGroup& group, const Surface& target) {
  const auto alike = [&](const Node* node) { return node->shape.channels == target.shape.channels; };
  const auto keeps_channels = [&](const Member& member) {
    const Step& step = member.step();
    bool kept = step.picks.empty() ? !step.mixes_channels && step.treats_channels_alike : true;
    for (std::size_t i = 0; i < step.picks.size(); ++i)
      kept = kept && std::cmp_equal(step.picks[i].channel, i);
    return kept && alike(member.node) && !member.recipe->operands().empty();
  };
  return !target.is_planar() && std::ranges::all_of(group.loads, alike) &&
         std::ranges::all_of(group.steps, keeps_channels);
}

Surface as_one_channel(Surface surface) {
  surface.shape = {surface.shape.width * surface.shape.channels, surface.shape.height, 1, surface.shape.type};
  return surface;
}

std::optional<Stage::InPlace> in_place(const Surface& surface) {
  if (surface.shape.channels > 1 || surface.shape.type == Sample::bit) return std::nullopt;
  return Stage::InPlace{surface.offset, surface.stride, sample_bytes(surface.shape.type), surface.tight};
}

// These do less than it costs to store a value and load it again, so two of them share a stage. Every pair
// is precompiled: see call_pairs() in precompile/undeclared_variants.cpp.
bool is_light(const Member& member) {
  const std::string_view operation = member.node->operation;
  const Sample type = member.node->shape.type;
  if (operation == "add" || operation == "subtract" || operation == "multiply") return type == Sample::f32;
  if (member.step().text != kernels::elementwise || operation != "convert" || !member.step().scalars.empty())
    return false;
  const Sample from = member.recipe->inputs.front()->shape.type;
  return (from == Sample::u8 && type == Sample::f32) || (from == Sample::f32 && type == Sample::u8);
}

std::ptrdiff_t count_readings(const FusedGroup& group, const Node* node) {
  std::ptrdiff_t count = 0;
  for (const Member& member : group.steps)
    count += std::ranges::count(member.recipe->inputs, node, &NodePtr::get);
  return count;
}

/// The steps of one stage.
struct Paired {
  /// If any, only `last` reads it.
  const Member* first;
  const Member* last;
};

std::vector<Paired> pair_up(const FusedGroup& group) {
  std::vector<Paired> stages;
  for (const Member& member : group.steps) {
    const auto partner = std::ranges::find_if(stages, [&](const Paired& earlier) {
      const Node* node = earlier.last->node;
      return earlier.first == nullptr && node->shape.type == Sample::f32 && is_light(*earlier.last) &&
             is_light(member) && std::ranges::count(member.recipe->inputs, node, &NodePtr::get) == 1 &&
             count_readings(group, node) == 1;
    });
    const Member* first = partner == stages.end() ? nullptr : partner->last;
    if (first != nullptr) stages.erase(partner);
    stages.push_back({first, &member});
  }
  return stages;
}

class ChainWriter {
 public:
  /// With `one_channel` every node is taken to have one.
  explicit ChainWriter(bool one_channel) : one_channel_(one_channel) {}

  void emit(const Node* node, int channels) {
    chain_.emitted = channels;
    values_.emplace_back(node, new_values(channels));
  }

  void load(const Node* node, const Surface& surface) {
    note_width(surface.shape);
    Values values = new_values(surface.shape.channels);
    // Only tight rows need care at their end, and bits, for which the loader must know the last word.
    const bool ends = surface.tight || surface.shape.type == Sample::bit;
    const int width = ends ? surface.shape.width + surface.first_bit : std::numeric_limits<int>::max();
    Stage& stage = chain_.stages.emplace_back(load_stage(surface.shape));
    stage.results = values;
    stage.arguments.add(surface, width);
    stage.in_place = in_place(surface);
    if (!one_channel_) values.resize(node->shape.channels, values.front());
    values_.emplace_back(node, std::move(values));
  }

  void run(const Member& member) {
    const Step& step = member.step();
    const int channels = one_channel_ ? 1 : member.node->shape.channels;
    note_width(member.node->shape);
    Values results;
    if (!step.picks.empty()) {
      for (const auto& [input, channel] : std::span(step.picks).first(channels))
        results.push_back(values_of(member.recipe->inputs[input].get())[channel]);
    } else if (step.mixes_channels) {
      results = new_values(channels);
      add_step(member, results, std::nullopt);
    } else {
      results = new_values(channels);
      for (int channel = 0; channel < channels; ++channel) add_step(member, {results[channel]}, channel);
    }
    values_.emplace_back(member.node, std::move(results));
  }

  void run(const Paired& steps) {
    if (steps.first == nullptr) return run(*steps.last);
    const Node* node = steps.last->node;
    note_width(steps.first->node->shape);
    Values results = new_values(one_channel_ ? 1 : node->shape.channels);
    for (std::size_t channel = 0; channel < results.size(); ++channel) {
      Stage& stage = chain_.stages.emplace_back(pair_stage(*steps.first, *steps.last));
      stage.results = {results[channel]};
      for (const Member* member : {steps.first, steps.last}) {
        for (const NodePtr& operand : member->recipe->operands()) {
          if (operand.get() != steps.first->node) stage.operands.push_back(values_of(operand.get())[channel]);
        }
        for (const Scalar& scalar : member->step().scalars) stage.arguments.add(scalar.value);
      }
    }
    values_.emplace_back(node, std::move(results));
  }

  /// Stores the last node.
  Chain finish(const Surface& target) {
    const Values& values = values_.back().second;
    const bool comes_from_step = std::ranges::any_of(chain_.stages, [&](const Stage& stage) {
      return !stage.in_place && std::ranges::count(stage.results, values.front()) > 0;
    });
    Stage& stage = chain_.stages.emplace_back(store_stage(target));
    stage.operands = values;
    stage.arguments.add(target, target.shape.width);
    if (comes_from_step) stage.in_place = in_place(target);
    chain_.width = target.shape.width;
    chain_.height = target.shape.height;
    return std::move(chain_);
  }

 private:
  void note_width(const Shape& shape) {
    chain_.sample_bytes = std::max(chain_.sample_bytes, facts_of(shape.type).bytes);
  }

  Values new_values(int count) {
    Values values(count);
    std::iota(values.begin(), values.end(), std::exchange(chain_.values, chain_.values + count));
    return values;
  }

  [[nodiscard]] const Values& values_of(const Node* node) const {
    return std::ranges::find(values_, node, [](const auto& entry) { return entry.first; })->second;
  }

  /// For one channel, or for all at once.
  void add_step(const Member& member, Values results, std::optional<int> channel) {
    Stage& stage =
        chain_.stages.emplace_back(step_stage(member, channel ? StepChannels::one : StepChannels::all));
    stage.results = std::move(results);
    for (const NodePtr& operand : member.recipe->operands()) {
      const Values& values = values_of(operand.get());
      if (channel) {
        stage.operands.push_back(values[*channel % values.size()]);
      } else {
        stage.operands.insert(stage.operands.end(), values.begin(), values.end());
      }
    }
    for (const NodePtr& table : member.recipe->tables()) stage.arguments.add(table->result());
    if (member.step().knows_place) stage.arguments.add(channel.value_or(0));
    for (const Scalar& scalar : member.step().scalars) stage.arguments.add(scalar.value);
  }

  bool one_channel_;
  Chain chain_;
  std::vector<std::pair<const Node*, Values>> values_;
};

Surface all_bytes(runtime::Device& device, Sample type) {
  const auto buffer = device.remember<runtime::BufferPtr>("all bytes", [&] {
    std::array<std::uint8_t, 256> bytes{};
    std::iota(bytes.begin(), bytes.end(), 0);
    return runtime::copy_to_device(device, std::as_bytes(std::span(bytes)));
  });
  return {*buffer, {256, 1, 1, type}, 0, 256};
}

}  // namespace

Chain chain_of(const FusedGroup& group, const Surface& target, int emitted) {
  const bool flat = emitted == 0 && target.shape.channels > 1 && ignores_channels(group, target);
  ChainWriter writer(flat);
  if (emitted > 0) writer.emit(group.producer ? group.producer->node : nullptr, emitted);
  for (const Node* load : group.loads)
    writer.load(load, flat ? as_one_channel(load->result()) : load->result());
  for (const Paired& steps : pair_up(group)) writer.run(steps);
  return writer.finish(flat ? as_one_channel(target) : target);
}

Chain chain_through_table(const FusedGroup& group, const Surface& target) {
  const Node* load = group.loads.front();
  const runtime::DevicePtr& device = load->device;
  const bool flat = target.shape.channels > 1 && ignores_channels(group, target);
  // A kernel holds a bit as a byte, and so does the table.
  const Sample type = target.shape.type == Sample::bit ? Sample::u8 : target.shape.type;
  const Surface table = allocate(*device, {256, 1, flat ? 1 : target.shape.channels, type});
  ChainWriter filling(flat);
  filling.load(load, all_bytes(*device, load->shape.type));
  for (const Member& member : group.steps) filling.run(member);

  Surface indices = load->result();
  indices.shape.type = Sample::u8;
  const Image found = look_up(from_surface(device, indices), from_surface(device, table));
  const Member step{found.node().get(), found.node()->recipe};
  Chain chain = chain_of({{step}, {step.recipe->inputs.front().get()}}, target);
  chain.preparation = std::make_shared<Chain>(filling.finish(table));
  return chain;
}

}  // namespace pixkiln::graph
