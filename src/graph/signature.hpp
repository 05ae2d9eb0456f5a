// A declared operation, as front ends see it: without the type of its options. graph/declaration.hpp makes
// one.
#pragma once

#include <memory>

#include "base/advice.hpp"
#include "base/option_table.hpp"
#include "pixkiln/arithmetic.hpp"

namespace pixkiln::graph {

/// Throws an ArgumentError with advice, unless the image has one of the types.
void require_type(std::string_view operation, const Image& image, Types types);

struct Input {
  enum class Kind { image, operand, list };

  std::string name;
  std::string help;
  Kind kind;
  Types types;
  /// Of an operand that may be left out. `run` then takes a number by its name, and an image as `file`.
  std::optional<double> default_number{};
  /// Of a list: Python takes f(a, b) instead of f([a, b]).
  bool spread = false;
};

struct Output {
  std::string name;
  std::string help;
  bool is_list = false;
};

/// How many pixels away, at most, a pixel of the result looks.
struct Reach {
  int columns = 0;
  int rows = 0;
};

/// The values of all inputs in order, with a list's images one after another.
using Inputs = std::vector<Operand>;

const Image& image_at(const Inputs& inputs, std::size_t index);
std::vector<Image> images_from(const Inputs& inputs, std::size_t first);

struct Signature : OptionTable {
  std::string summary;
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  std::string example_settings;
  std::vector<Shape> example_images;
  std::vector<std::string> variants;

  /// A new options struct, for set() to fill and the next two to read.
  std::function<std::shared_ptr<void>()> default_options;
  std::function<std::vector<Image>(const Inputs& inputs, const void* options)> call;
  /// Empty if a pixel may depend on the whole image, or the size may change.
  std::function<Reach(const void* options)> reach_with;

  [[nodiscard]] bool gives_one_image() const { return outputs.size() == 1 && !outputs[0].is_list; }
  void check_input(std::size_t index, const Image& image) const;
};

}  // namespace pixkiln::graph
