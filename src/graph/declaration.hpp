// An operation, declared once beside its code. Its typed function checks its arguments with the declaration.
// `pixkiln run`, Python, Dask, the reference page and the test of examples are all derived from it.
#pragma once

#include "base/declared_options.hpp"
#include "graph/signature.hpp"

/// Starts the declaration of the operation `name`, whose body describes it to `declare`. It defines
/// `name_declaration()`. The build finds each line of src/ops/ that starts with this macro.
#define PIXKILN_OPERATION(name, Options)                                               \
  static void describe_##name(::pixkiln::graph::Declaration<Options>& declare);        \
  static const ::pixkiln::graph::Declaration<Options>& name##_declaration() {          \
    static const ::pixkiln::graph::Declaration<Options> whole(#name, describe_##name); \
    return whole;                                                                      \
  }                                                                                    \
  const ::pixkiln::graph::Signature& name##_signature() {                              \
    return name##_declaration();                                                       \
  }                                                                                    \
  static void describe_##name(::pixkiln::graph::Declaration<Options>& declare)

namespace pixkiln {

struct NoOptions {};

namespace graph {

/// DeclaredOptions has the methods that declare options.
template <typename Options>
class Declaration : public DeclaredOptions<Options, Signature> {
 public:
  Declaration(std::string_view name, void (*describe)(Declaration&)) {
    this->name = name;
    this->default_options = [] { return std::make_shared<Options>(); };
    describe(*this);
    if (this->outputs.empty()) output("result", "");
  }

  void help(std::string_view text) { this->summary = text; }

  /// Inputs are declared in the order in which Python takes them. `run` hands the first one the result so
  /// far, and takes any other as the name of a file.
  Input& input(std::string name, Types types, std::string help = {}) {
    return this->inputs.emplace_back(Input{std::move(name), std::move(help), Input::Kind::image, types});
  }
  /// An image, or a number that stands for every sample.
  Input& operand(std::string name, Types types, std::string help = {}) {
    return this->inputs.emplace_back(Input{std::move(name), std::move(help), Input::Kind::operand, types});
  }
  /// Any number of images. It is the last input.
  Input& input_list(std::string name, Types types, std::string help = {}) {
    return this->inputs.emplace_back(Input{std::move(name), std::move(help), Input::Kind::list, types});
  }

  /// Only for an operation that gives more than one image.
  void output(std::string name, std::string help) {
    this->outputs.push_back({std::move(name), std::move(help)});
  }
  void output_list(std::string name, std::string help) {
    this->outputs.push_back({std::move(name), std::move(help), true});
  }

  /// Without one of these two, a pixel of the result may depend on any pixel of the inputs.
  void pointwise() {
    this->reach_with = [](const void*) { return Reach{}; };
  }
  void reach(Reach (*of)(const Options&)) {
    this->reach_with = [of](const void* values) { return of(*static_cast<const Options*>(values)); };
  }

  /// `settings` are as `run` takes them. `images` gives the type and channels of each input that is no
  /// number, and a size only where one is needed. By default each has one channel, in u8 if that is accepted.
  void example(std::string_view settings, const std::vector<Shape>& images = {}) {
    this->example_settings = settings;
    this->example_images = images;
  }

  /// Settings whose numbers lead to other kernels than the example's do. The native back end is built with
  /// those of both, for every type, count of channels, choice and flag.
  void variant(std::string settings) { this->variants.push_back(std::move(settings)); }

  void calls(Image (*function)(const Image&)) {
    call_by([function](const Inputs& in, const Options&) { return function(image_at(in, 0)); });
  }
  void calls(Image (*function)(const Image&, const Options&)) {
    call_by(
        [function](const Inputs& in, const Options& values) { return function(image_at(in, 0), values); });
  }
  void calls(Image (*function)(const Image&, const Image&)) {
    call_by(
        [function](const Inputs& in, const Options&) { return function(image_at(in, 0), image_at(in, 1)); });
  }
  void calls(Image (*function)(const Image&, const Image&, const Options&)) {
    call_by([function](const Inputs& in, const Options& values) {
      return function(image_at(in, 0), image_at(in, 1), values);
    });
  }
  void calls(Image (*function)(const Operand&, const Operand&)) {
    call_by([function](const Inputs& in, const Options&) { return function(in.at(0), in.at(1)); });
  }
  /// For a function of any other form. `adapter` takes the Inputs and Options, and gives an Image or a
  /// std::vector of them.
  template <typename Adapter>
  void call_by(Adapter adapter) {
    this->call = [adapter](const Inputs& in, const void* values) {
      return std::vector<Image>{adapter(in, *static_cast<const Options*>(values))};
    };
  }

  /// These throw ArgumentError for a type that is not accepted, or an option that is out of its range.
  using DeclaredOptions<Options, Signature>::check;
  void check(const Image& image, const Options& values = {}) const {
    check(values);
    this->check_input(0, image);
  }
  void check(const Image& first, const Image& second, const Options& values = {}) const {
    check(first, values);
    this->check_input(1, second);
  }
};

}  // namespace graph
}  // namespace pixkiln
