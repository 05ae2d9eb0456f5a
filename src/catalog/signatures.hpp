// All declared operations, for the front ends and tests that need more than pixkiln/catalog.hpp says.
#pragma once

#include "graph/signature.hpp"
#include "pixkiln/catalog.hpp"

namespace pixkiln::catalog {

/// In order of name. Unlike operations(), it has those that give several images too.
const std::vector<const graph::Signature*>& signatures();

/// Reads `key=value,key=value`. A comma between parentheses belongs to its value.
Settings parse_settings(std::string_view operation, std::string_view text);

/// The files that an operation such as `subtract:file=b.tif` will read.
std::vector<std::string> files_read_by(std::string_view operation);

/// What `run` takes as keys: the inputs that it reads from files, and then the options.
std::vector<Option> keys_of(const graph::Signature& operation);

/// An operation's declared example, ready to be called.
class Example {
 public:
  explicit Example(const graph::Signature& operation);

  /// Of the images that it takes, where all that may have any size have this one.
  [[nodiscard]] std::vector<Shape> shapes(int width, int height) const;
  /// As many images as shapes() gives. They may have any accepted type.
  [[nodiscard]] std::vector<Image> call(const std::vector<Image>& images) const;
  [[nodiscard]] std::optional<graph::Reach> reach() const;

 private:
  const graph::Signature* operation_;
  std::shared_ptr<void> options_;
  /// For each input, the number that stands in for an image.
  std::vector<std::optional<double>> numbers_;
};

}  // namespace pixkiln::catalog
