#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {

PIXKILN_OPERATION(crop, Rect) {
  declare.help("Keep a rectangle of the image.");
  declare.input("image", any_type);
  declare.number("x", &Rect::x, "Left column", 0, max_side);
  declare.number("y", &Rect::y, "Top row", 0, max_side);
  declare.number("width", &Rect::width, "Columns; 0 reaches to the edge", 0, max_side);
  declare.number("height", &Rect::height, "Rows; 0 reaches to the edge", 0, max_side);
  declare.example("x=5,y=2,width=20");
  declare.calls(crop);
}

Image crop(const Image& image, const Rect& area) {
  crop_declaration().check(image, area);
  const Rect kept{area.x, area.y, area.width > 0 ? area.width : image.width() - area.x,
                  area.height > 0 ? area.height : image.height() - area.y};
  if (kept.width < 1 || kept.height < 1 || kept.x + kept.width > image.width() ||
      kept.y + kept.height > image.height()) {
    throw ArgumentError(fmt::format("crop: {}x{} at {},{} does not lie inside an image of {}x{}", area.width,
                                    area.height, area.x, area.y, image.width(), image.height()));
  }
  if (kept.width == image.width() && kept.height == image.height()) return image;

  Metadata metadata = image.metadata();
  if (metadata.position)
    metadata.position = Point{metadata.position->x + kept.x, metadata.position->y + kept.y};
  return graph::make_view("crop", with_size(image.shape(), kept.width, kept.height), image,
                          [kept](const graph::Surface& whole) { return whole.view(kept); })
      .with_metadata(std::move(metadata));
}

Image copy(const Image& image) {
  return graph::copy_of(image);
}

}  // namespace pixkiln
