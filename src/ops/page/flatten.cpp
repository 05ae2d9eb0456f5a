#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/page/rendering.hpp"
#include "pixkiln/page.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {

PIXKILN_OPERATION(flatten, FlattenOptions) {
  declare.help("Even out a page's light and whiten its paper. Inks, tints and pictures keep their colours.");
  declare.input("image", any_type);
  declare.number("size", &FlattenOptions::size, "A mark up to this wide is never taken for shading", 4, 4096);
  declare.number("white", &FlattenOptions::white, "The share of the paper's brightness that becomes white",
                 0.1, 1);
  declare.example("size=12");
  declare.calls(flatten);
}

Image flatten(const Image& image, const FlattenOptions& options) {
  flatten_declaration().check(image, options);
  const Image page = eight_bit(over_white(image));
  return graph::make_later("flatten", page.shape(), {page}, [options](const std::vector<Image>& inputs) {
    const page::Analysis found = page::analyse(page::as_page(inputs[0]));
    return page::Rendering(found, options.size).colour(options.white);
  });
}

}  // namespace pixkiln
