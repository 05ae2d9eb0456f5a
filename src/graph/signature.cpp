#include "graph/signature.hpp"

#include <fmt/format.h>

#include "pixkiln/error.hpp"

namespace pixkiln::graph {

void require_type(std::string_view operation, const Image& image, Types types) {
  if (types.contains(image.type())) return;
  throw ArgumentError(fmt::format("{} takes {}, and the image is {}; {}", operation, types.names(),
                                  to_string(image.shape()), advice::for_type(image.type(), types)));
}

const Image& image_at(const Inputs& inputs, std::size_t index) {
  return std::get<Image>(inputs.at(index).value);
}

std::vector<Image> images_from(const Inputs& inputs, std::size_t first) {
  std::vector<Image> images;
  for (std::size_t index = first; index < inputs.size(); ++index) images.push_back(image_at(inputs, index));
  return images;
}

void Signature::check_input(std::size_t index, const Image& image) const {
  const Input& input = inputs.at(index);
  if (input.types.contains(image.type())) return;
  require_type(index == 0 ? name : fmt::format("{}'s {}", name, input.name), image, input.types);
}

}  // namespace pixkiln::graph
