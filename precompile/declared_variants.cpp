#include <utility>

#include "base/layout.hpp"
#include "catalog/signatures.hpp"
#include "variants.hpp"

namespace pixkiln::precompile {
namespace {

using graph::Input;
using graph::Signature;

// Large enough for the examples, and for a window of more than one word of bits.
constexpr int example_side = 70;

// The example and the declared variants, each with every combination of choices and flags.
std::vector<Settings> settings_to_try(const Signature& operation) {
  std::vector<Settings> all{catalog::parse_settings(operation.name, operation.example_settings)};
  for (const std::string& variant : operation.variants)
    all.push_back(catalog::parse_settings(operation.name, variant));
  for (const Option& option : operation.options) {
    const std::vector<std::string> values =
        option.kind == Option::Kind::flag ? std::vector<std::string>{"false", "true"} : option.choices;
    if (values.empty()) continue;
    for (Settings settings : std::exchange(all, {})) {
      for (const std::string& value : values) {
        settings[option.name] = value;
        all.push_back(settings);
      }
    }
  }
  return all;
}

std::shared_ptr<void> options_from(const Signature& operation, const Settings& settings) {
  std::shared_ptr<void> options = operation.default_options();
  for (const auto& [key, value] : settings) {
    if (const Option* option = operation.find(key)) operation.set(options.get(), *option, value);
  }
  return options;
}

// Makes every list of inputs that an operation might take. It refuses most of them.
class InputSweep {
 public:
  InputSweep(const Signature& operation, const Context& context) : context_(context) {
    for (const Input& input : operation.inputs) {
      inputs_.push_back(&input);
      if (input.kind == Input::Kind::list) inputs_.push_back(&input);
    }
    for (const Shape& shape : operation.example_images) {
      // Only an input such as a table has a size of its own.
      if (shape.width > 0) own_size_ = shape;
    }
  }

  [[nodiscard]] std::vector<graph::Inputs> all() const {
    std::vector<graph::Inputs> lists;
    for (int channels = 1; channels <= 4; ++channels) extend({}, channels, lists);
    return lists;
  }

 private:
  void extend(const graph::Inputs& so_far, int channels, std::vector<graph::Inputs>& lists) const {
    if (so_far.size() == inputs_.size()) return lists.push_back(so_far);
    const Input& input = *inputs_[so_far.size()];
    const auto with = [&](const Operand& next) {
      graph::Inputs longer = so_far;
      longer.push_back(next);
      extend(longer, channels, lists);
    };
    if (input.kind == Input::Kind::operand) with(1.0);
    for (const Sample type : input.types.list()) {
      if (!agrees(so_far, input, type)) continue;
      for (const Shape& shape : shapes(so_far, type, channels)) {
        const Image image = any_image(shape, context_);
        with(image);
        if (so_far.empty() && has_alpha(shape)) with(image.with_metadata({.alpha = true}));
      }
    }
  }

  // Operands have one type, and so have the images of a list.
  [[nodiscard]] bool agrees(const graph::Inputs& so_far, const Input& input, Sample type) const {
    for (std::size_t i = 0; i < so_far.size(); ++i) {
      const auto* image = std::get_if<Image>(&so_far[i].value);
      if (image != nullptr && input.kind != Input::Kind::image && inputs_[i]->kind == input.kind &&
          image->type() != type)
        return false;
    }
    return true;
  }

  // A later input may have one channel for all of the first's.
  [[nodiscard]] std::vector<Shape> shapes(const graph::Inputs& so_far, Sample type, int channels) const {
    if (type == Sample::bit) return {{example_side, example_side, 1, type}};
    Shape shape{example_side, example_side, channels, type};
    if (so_far.empty()) return {shape};
    if (own_size_ && so_far.size() + 1 == inputs_.size()) {
      // A table has a column for each value of the first input.
      const auto* first = std::get_if<Image>(&so_far.front().value);
      shape = with_size(shape, first != nullptr && first->type() == Sample::u16 ? 1 << 16 : own_size_->width,
                        own_size_->height);
    }
    if (channels == 1) return {shape};
    return {shape, with_samples(shape, 1, type)};
  }

  const Context& context_;
  std::vector<const Input*> inputs_;
  std::optional<Shape> own_size_;
};

}  // namespace

void call_declared_operations(const Context& context) {
  for (const Signature* operation : catalog::signatures()) {
    const std::vector<graph::Inputs> all_inputs = InputSweep(*operation, context).all();
    for (const Settings& settings : settings_to_try(*operation)) {
      const std::shared_ptr<void> options = options_from(*operation, settings);
      for (const graph::Inputs& inputs : all_inputs) {
        try {
          for (const Image& result : operation->call(inputs, options.get())) result.evaluate();
        } catch (const ArgumentError&) {
          // What it refuses here needs no program.
        }
      }
    }
  }
}

}  // namespace pixkiln::precompile
